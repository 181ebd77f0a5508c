"""Signing in by a method's button, and the methods that open a user's own account."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from ..accounts.forms import SignInForm
from ..accounts.identity import page_after_sign_in, sign_browser_in
from ..accounts.models import User
from ..accounts.site_address import site_address
from ..refusal import Refusal
from ..web.access import ANYONE, SIGNED_IN, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import reading, site, writing
from . import services
from .attempts import explain, first_to_accept
from .hooks import Claim, Failure, RedirectKind
from .joining import account_for
from .models import Method
from .registry import is_of, load

routes = Routes(sign_in_method=Thing(Method, lambda session, method: None))

PENDING = "sign_in_begun"


@routes.helper
def sign_in_methods(*, with_button: bool) -> list[Method]:
    with reading() as session:
        on = [each for each in services.outside_methods(session) if each.is_on]
    return [each for each in on if is_of(each, RedirectKind) == with_button]


@routes.helper
def connected_methods(user: User) -> list[Method]:
    with reading() as session:
        return services.methods_of(session, user)


def return_url(session: Session, method: Method) -> str:
    return site_address(session) + url_for("sign_in.finish", sign_in_method=method)


@routes.post("/sign-in/<id:sign_in_method>", ANYONE)
def begin(sign_in_method: Method) -> ResponseReturnValue:
    invitation, wanted = request.form.get("invitation", ""), request.form.get("next", "")
    return _leave(sign_in_method, invitation=invitation[:100], next=page_after_sign_in(wanted))


@routes.get("/sign-in/<id:sign_in_method>/return", ANYONE)
def finish(sign_in_method: Method) -> ResponseReturnValue:
    method, pending = sign_in_method, cookie.pop(PENDING, {})
    if pending.get("method") != method.id:
        return render_template("sign_in/not_begun.html")
    connecting = pending.get("user")
    with refusals_flashed():
        try:
            claim = _redirect_kind(method).finish()
        except Failure as failure:
            raise explain(method, failure) from None
        if connecting:
            return _connect(method, claim, connecting)
        with writing() as session:
            user = account_for(session, method, claim, pending["invitation"])
        sign_browser_in(user)
        return redirect(pending["next"])
    return redirect(url_for("sign_in.own" if connecting else "accounts.sign_in"))


@routes.get("/account/sign-in", SIGNED_IN)
def own() -> ResponseReturnValue:
    return render_template("sign_in/own.html")


@routes.form("/account/sign-in/<id:sign_in_method>", SIGNED_IN)
def connect(sign_in_method: Method) -> ResponseReturnValue:
    method, form, user_id = sign_in_method, SignInForm(), visit().user.id
    if not method.is_on or method.kind == services.PASSWORD:
        abort(404)
    has_button = is_of(method, RedirectKind)
    if has_button and request.method == "POST":
        return _leave(method, user=user_id)
    if form.accepted():
        with form.refusals_at(form.password):
            _, claim = first_to_accept([method], form.username.data, form.password.data or "")
            assert isinstance(claim, Claim)
            return _connect(method, claim, user_id)
    return form.page("sign_in/connect.html", method=method, has_button=has_button)


@routes.post("/account/sign-in/<id:sign_in_method>/disconnect", SIGNED_IN)
def disconnect(sign_in_method: Method) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.disconnect(session, visit().user, sign_in_method, actor_id=visit().user.id)
        flash(f"{sign_in_method.title} is disconnected.")
    return redirect(url_for("sign_in.own"))


def _connect(method: Method, claim: Claim, user_id: int) -> ResponseReturnValue:
    user = visit().caller
    if user is None or user.id != user_id:
        raise Refusal("You were signed out meanwhile, so nothing was connected.")
    with writing() as session:
        services.connect(session, user, method, claim)
    flash(f"{method.title} now opens this account.")
    return redirect(url_for("sign_in.own"))


def _redirect_kind(method: Method) -> RedirectKind:
    kind = load(method, site().database.vault)
    if not method.is_on or not isinstance(kind, RedirectKind):
        raise Refusal(f"{method.title} is turned off. Sign in another way.")
    return kind


def _leave(method: Method, **pending: str | int) -> ResponseReturnValue:
    with reading() as session:
        back = return_url(session, method)
    try:
        url = _redirect_kind(method).begin(back)
    except Failure as failure:
        raise explain(method, failure) from None
    cookie[PENDING] = {"method": method.id, **pending}
    # The content security policy forbids a form's redirect to another site.
    page = render_template("sign_in/leaving.html", method=method, url=url)
    return page, {"Refresh": f"0; url={url}"}
