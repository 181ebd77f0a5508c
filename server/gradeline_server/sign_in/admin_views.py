"""The administrator's pages about sign-in methods."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..accounts.models import User
from ..web.access import ADMINS, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes
from ..web.site import reading, site, writing
from . import services
from .forms import method_form
from .hooks import RedirectKind
from .models import Method
from .registry import fault_of, is_of, kinds
from .views import return_url

routes = Routes()


@routes.get("/admin/sign-in", ADMINS)
def methods() -> ResponseReturnValue:
    with reading() as session:
        password, outside = services.password_method(session), services.outside_methods(session)
    addable = {key: kind for key, kind in kinds().items() if key != services.PASSWORD}
    return render_template(
        "sign_in/methods.html", password=password, outside=outside, kinds=addable
    )


@routes.post("/admin/sign-in/password", ADMINS)
def switch_passwords() -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        method = services.password_method(session)
        method.is_on = request.form.get("is_on") == "yes"
        services.save_method(session, method, actor_id=visit().user.id)
    return redirect(url_for("sign_in.methods"))


@routes.form("/admin/sign-in/new/<sign_in_kind>", ADMINS)
def add(sign_in_kind: str) -> ResponseReturnValue:
    return _edit(Method(kind=sign_in_kind, is_on=True, options={}))


@routes.form("/admin/sign-in/<id:sign_in_method>", ADMINS)
def edit(sign_in_method: Method) -> ResponseReturnValue:
    return _edit(sign_in_method)


@routes.post("/admin/sign-in/<id:sign_in_method>/remove", ADMINS)
def remove(sign_in_method: Method) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.remove_method(session, sign_in_method.id, actor_id=visit().user.id)
        flash(f"{sign_in_method.title} is removed.")
    return redirect(url_for("sign_in.methods"))


@routes.post("/admin/users/<id:user>/sign-in/<id:sign_in_method>/disconnect", ADMINS)
def disconnect_user(user: User, sign_in_method: Method) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.disconnect(session, user, sign_in_method, actor_id=visit().user.id)
        flash(f"{sign_in_method.title} is disconnected.")
    return redirect(url_for("accounts.show_user", user=user))


def _edit(method: Method) -> ResponseReturnValue:
    if method.kind == services.PASSWORD or method.kind not in kinds():
        abort(404)
    kind = kinds()[method.kind]
    form = method_form(kind, method)
    if form.accepted() and form.apply(kind, method):
        fault = fault_of(method, site().database.vault) if method.is_on else None
        with form.refusals_at(form.is_on):
            with writing() as session:
                form.save_site_address(session)
                saved = services.save_method(session, method, actor_id=visit().user.id)
            if fault:
                flash(f"Saved, but it does not work yet. {fault}", "bad")
            else:
                flash("The method is saved.")
            return redirect(url_for("sign_in.edit", sign_in_method=saved))
    with reading() as session:
        back = return_url(session, method) if method.id and is_of(method, RedirectKind) else None
    return form.page("sign_in/method.html", method=method, kind=kind, return_url=back)
