"""The administrator's pages about platforms."""

from flask import flash, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..web.access import ADMINS, ANYONE, visit
from ..web.forms import refusals_flashed
from ..web.paging import Page, page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import people, platforms, tickets
from .calls import Fault
from .forms import HOSTED_CANVAS, PlatformForm, RegistrationForm
from .keys import discard_key
from .launching import fetch_key_set
from .models import Person, Platform

routes = Routes(platform=Thing(Platform, lambda session, platform: None))


@routes.helper
def connected_platforms(user: User) -> list[Platform]:
    with reading() as session:
        return list(session.scalars(select(Platform).join(Person).filter_by(user_id=user.id)))


@routes.form("/admin/lms", ADMINS)
def list_platforms() -> ResponseReturnValue:
    form, url = RegistrationForm(), None
    if form.accepted():
        with writing() as session:
            form.save_site_address(session)
            facts = {"title": form.title.data, "maker": visit().user.id}
            key = tickets.issue(session, tickets.Kind.REGISTRATION, facts)
            url = site_address(session) + url_for("lti.register", key=key)
    with reading() as session:
        page = page_of(session, select(Platform).order_by(Platform.id))
    return form.page("lti/platforms.html", page=page, url=url)


@routes.form("/admin/lms/new", ADMINS)
def add_platform() -> ResponseReturnValue:
    known = HOSTED_CANVAS if request.args.get("like") == "canvas" else {}
    return _edit(Platform(is_on=True, **known))


@routes.form("/admin/lms/<id:platform>", ADMINS)
def edit_platform(platform: Platform) -> ResponseReturnValue:
    return _edit(platform)


@routes.post("/admin/lms/<id:platform>/remove", ADMINS)
def remove_platform(platform: Platform) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            platforms.remove_platform(session, platform.id, actor_id=visit().user.id)
        flash(f"{platform.title} is removed.")
    return redirect(url_for("lti.list_platforms"))


@routes.post("/admin/lms/key", ADMINS)
def replace_key() -> ResponseReturnValue:
    with writing() as session:
        discard_key(session, actor_id=visit().user.id)
    flash("The key is replaced.")
    return redirect(url_for("lti.list_platforms"))


@routes.post("/admin/users/<id:user>/lms/<id:platform>/disconnect", ADMINS)
def disconnect_user(user: User, platform: Platform) -> ResponseReturnValue:
    with writing() as session:
        people.disconnect(session, platform, user, actor_id=visit().user.id)
    flash(f"{platform.title} is disconnected.")
    return redirect(url_for("accounts.show_user", user=user))


@routes.get("/lti/canvas.json", ANYONE, by_token=True)
def canvas_settings() -> ResponseReturnValue:
    with reading() as session:
        return jsonify(platforms.canvas_settings(platforms.addresses(session)))


def _edit(platform: Platform) -> ResponseReturnValue:
    form = PlatformForm(obj=platform)
    if form.accepted():
        typed = {name: value for name, value in form.data.items() if name != "site_address"}
        with form.refusals_at(form.is_on):
            with writing() as session:
                form.save_site_address(session)
                wanted = Platform(id=platform.id, **typed)
                saved = platforms.save_platform(session, wanted, actor_id=visit().user.id)
            try:
                if saved.is_on:
                    fetch_key_set(saved)
                flash("The LMS is saved.")
            except Fault as fault:
                flash(f"Saved, but its keys could not be read. {fault}", "bad")
            return redirect(url_for("lti.edit_platform", platform=saved))
    with reading() as session:
        own, start = platforms.addresses(session), site_address(session)
    rows = [
        ("Tool URL, and redirect URI", own.launch),
        ("Login URL", own.login),
        ("Public keyset URL", own.keys),
        ("Deep linking URL", own.choose),
        ("All of it, for Canvas", start + url_for("lti.canvas_settings")),
    ]
    return form.page("lti/platform.html", platform=platform, own=own, rows=Page(rows, 1, False))
