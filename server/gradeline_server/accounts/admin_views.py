"""The administrator's pages about users."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..courses import holds
from ..refusal import Refusal
from ..web.access import ADMINS, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import invitations, services
from .addresses import set_address
from .admin_forms import PolicyForm, ProfileForm, UserForm
from .models import User
from .passwords import hash_password, random_password
from .policy import account_policy, set_account_policy
from .site_address import in_full
from .suspension import set_suspended

routes = Routes(user=Thing(User, lambda session, user: None))


@routes.helper
def is_unproven(user: User) -> bool:
    with reading() as session:
        return holds.is_unproven(session, user)


@routes.get("/admin/users", ADMINS)
def users() -> ResponseReturnValue:
    found = select(User).where(services.named_like(search_text())).order_by(User.username)
    with reading() as session:
        page = page_of(session, found)
    return render_template("accounts/users.html", page=page)


@routes.form("/admin/users/new", ADMINS)
def add_user() -> ResponseReturnValue:
    form, admin = UserForm(), visit().user
    if form.accepted():
        password = None if "invite" in request.form else random_password()
        password_hash = password and hash_password(password)
        with form.refusals_at(form.username):
            with writing() as session:
                user = services.add_user(
                    session,
                    form.username.data,
                    form.name.data,
                    password_hash=password_hash,
                    is_admin=form.is_admin.data,
                    email=form.email.data,
                    must_change_password=password is not None,
                    actor_id=admin.id,
                )
                may = form.may_create_courses.data
                services.set_may_create_courses(session, user.id, may, actor_id=admin.id)
                link = None if password else invitations.invite(session, user, actor=admin)
            return _show(user, password=password) if password else _show_invitation(user, link)
    return form.page("accounts/add_user.html")


@routes.form("/admin/users/<id:user>", ADMINS)
def show_user(user: User) -> ResponseReturnValue:
    form, actor_id = ProfileForm(obj=user), visit().user.id
    if form.accepted():
        with form.refusals_at(form.email):
            with writing() as session:
                services.rename(session, user.id, form.name.data, actor_id=actor_id)
                stored = session.get_one(User, user.id)
                set_address(session, stored, form.email.data, actor_id=actor_id)
                may = form.may_create_courses.data
                services.set_may_create_courses(session, user.id, may, actor_id=actor_id)
            flash("The user is saved.")
            return redirect(url_for("accounts.show_user", user=user))
    return form.page("accounts/user.html", user=user, password=None, link=None)


@routes.post("/admin/users/<id:user>/invitation", ADMINS)
def invite(user: User) -> ResponseReturnValue:
    with writing() as session:
        link = invitations.invite(session, user, actor=visit().user)
    return _show_invitation(user, link)


@routes.post("/admin/users/<id:user>/reset-link", ADMINS)
def reset_link(user: User) -> ResponseReturnValue:
    with writing() as session:
        link = invitations.hand_out_reset(session, user, actor_id=visit().user.id)
    return _show(user, link=link)


@routes.post("/admin/users/<id:user>/password", ADMINS)
def reset_password(user: User) -> ResponseReturnValue:
    password, actor_id = random_password(), visit().user.id
    password_hash = hash_password(password)
    with writing() as session:
        services.set_password(session, user.id, password_hash, actor_id=actor_id, must_change=True)
        user = session.get_one(User, user.id)
    return _show(user, password=password)


@routes.post("/admin/users/<id:user>/admin", ADMINS)
def set_admin(user: User) -> ResponseReturnValue:
    is_admin = request.form.get("is_admin") == "yes"
    with refusals_flashed():
        with writing() as session:
            services.set_admin(session, user.id, is_admin, actor_id=visit().user.id)
        flash(f"{user.name} is {'now' if is_admin else 'no longer'} an administrator.")
        if user.id == visit().user.id and not is_admin:
            return redirect(url_for("courses.home"))
    return redirect(url_for("accounts.show_user", user=user))


@routes.post("/admin/users/<id:user>/suspension", ADMINS)
def suspend(user: User) -> ResponseReturnValue:
    is_suspended = request.form.get("is_suspended") == "yes"
    with refusals_flashed():
        with writing() as session:
            set_suspended(session, user.id, is_suspended, actor_id=visit().user.id)
        flash(f"{user.name} is {'now' if is_suspended else 'no longer'} suspended.")
    return redirect(url_for("accounts.show_user", user=user))


@routes.post("/admin/users/<id:user>/proof", ADMINS)
def prove(user: User) -> ResponseReturnValue:
    with refusals_flashed():
        if user.is_unclaimed:
            raise Refusal("Nobody holds this account yet. Vouch for it once it is set up.")
        with writing() as session:
            holds.prove(session, user, actor_id=visit().user.id)
        flash(f"Any course can now add {user.username} with no further step.")
    return redirect(url_for("accounts.show_user", user=user))


@routes.form("/admin/accounts", ADMINS)
def policy() -> ResponseReturnValue:
    with reading() as session:
        stored = account_policy(session)
    lists = {name: " ".join(value) for name, value in stored if isinstance(value, tuple)}
    form = PolicyForm(data=dict(stored) | lists)
    if not form.accepted():
        return form.page("accounts/policy.html")
    with writing() as session:
        set_account_policy(session, form.policy(), actor_id=visit().user.id)
    flash("The rules are saved.")
    return redirect(url_for("accounts.policy"))


def _show_invitation(user: User, link: str | None) -> ResponseReturnValue:
    if link:
        return _show(user, link=link)
    flash(f"An invitation is on its way to {user.email}.")
    return redirect(url_for("accounts.show_user", user=user))


def _show(user: User, password: str | None = None, link: str | None = None) -> str:
    """No redirect: the secret would have to travel in a cookie."""
    form = ProfileForm()
    form.process(obj=user)
    link = link and in_full(link)
    return render_template("accounts/user.html", form=form, user=user, password=password, link=link)
