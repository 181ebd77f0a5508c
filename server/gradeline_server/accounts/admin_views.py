"""The administrator's pages about users."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..web.access import ADMINS, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import services
from .forms import UserForm
from .models import User
from .passwords import hash_password, random_password

routes = Routes(user=Thing(User, lambda session, user: None))


@routes.get("/admin/users", ADMINS)
def users() -> ResponseReturnValue:
    found = select(User).where(services.named_like(search_text())).order_by(User.username)
    with reading() as session:
        page = page_of(session, found)
    return render_template("accounts/users.html", page=page)


@routes.form("/admin/users/new", ADMINS)
def add_user() -> ResponseReturnValue:
    form = UserForm()
    if form.accepted():
        password = random_password()
        password_hash = hash_password(password)
        with form.refusals_at(form.username):
            with writing() as session:
                user = services.add_user(
                    session,
                    form.username.data,
                    form.name.data,
                    password_hash=password_hash,
                    is_admin=form.is_admin.data,
                    actor_id=visit().user.id,
                )
            return render_template("accounts/user.html", user=user, password=password)
    return form.page("accounts/add_user.html")


@routes.get("/admin/users/<id:user>", ADMINS)
def show_user(user: User) -> ResponseReturnValue:
    return render_template("accounts/user.html", user=user, password=None)


@routes.post("/admin/users/<id:user>/password", ADMINS)
def reset_password(user: User) -> ResponseReturnValue:
    password = random_password()
    password_hash = hash_password(password)
    with writing() as session:
        services.set_password(session, user.id, password_hash, actor_id=visit().user.id)
    return render_template("accounts/user.html", user=user, password=password)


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
