"""Signing in and out, and a user's own password and API tokens."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..refusal import Refusal
from ..sign_in.attempts import sign_in_with_password
from ..web.access import ANYONE, SIGNED_IN, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import credentials, services
from .forms import PasswordForm, SignInForm, TokenForm
from .identity import page_after_sign_in, sign_browser_in, sign_browser_out
from .models import ApiToken
from .passwords import hash_password, is_same
from .policy import account_policy
from .proof import confirm_password

routes = Routes()


@routes.form("/sign-in", ANYONE)
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.accepted():
        with form.refusals_at(form.password):
            sign_browser_in(sign_in_with_password(form.username.data, form.password.data or ""))
            return redirect(page_after_sign_in(request.args.get("next", "")))
    return form.page("accounts/sign_in.html")


@routes.post("/sign-out", ANYONE)
def sign_out() -> ResponseReturnValue:
    sign_browser_out()
    return redirect(url_for("accounts.sign_in"))


@routes.form("/account", SIGNED_IN)
def password() -> ResponseReturnValue:
    form, user = PasswordForm(), visit().user
    with reading() as session:
        policy = account_policy(session)
    form.follow(policy)
    was_forced = user.must_change_password
    if form.accepted():
        with form.refusals_at(form.new):
            policy.check_password(form.new.data or "", user.username)
            if is_same(form.new.data or "", form.current.data or ""):
                raise Refusal("That is the password that you have now. Choose another.")
            password_hash = hash_password(form.new.data or "")
            with form.refusals_at(form.current):
                confirm_password(user, form.current.data or "")
                with writing() as session:
                    services.set_password(session, user.id, password_hash, actor_id=user.id)
                user.password_hash = password_hash
                sign_browser_in(user)
                flash("Your password is changed, and every other browser is signed out.")
                return redirect(url_for("courses.home" if was_forced else "accounts.password"))
    return form.page("accounts/password.html")


@routes.form("/account/tokens", SIGNED_IN)
def tokens() -> ResponseReturnValue:
    form, user, secret = TokenForm(), visit().user, None
    if form.accepted():
        with writing() as session:
            secret = credentials.add_token(session, user.id, form.label.data, visit().course_limit)
        form.label.data = ""
    with reading() as session:
        own = select(ApiToken).where(credentials.tokens_of(user.id, visit().course_limit))
        page = page_of(session, own.order_by(ApiToken.id.desc()))
    # No redirect: the secret would have to travel in a cookie.
    return form.page("accounts/tokens.html", page=page, secret=secret)


@routes.post("/account/tokens/<id:token_id>/revoke", SIGNED_IN)
def revoke_token(token_id: int) -> ResponseReturnValue:
    with writing() as session:
        own = credentials.tokens_of(visit().user.id, visit().course_limit)
        credentials.revoke_token(session, token_id, own)
    flash("The token is revoked.")
    return redirect(url_for("accounts.tokens"))
