"""A course's list of members, and changes to it."""

import re

from flask import abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from ..accounts.models import User
from ..accounts.services import normal_username, require_user
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import sections, services
from .forms import MemberForm, PlacementForm, RoleForm
from .models import Course, Member, Role

routes = Routes()


@routes.get("/courses/<id:course>/members", STAFF)
def members(course: Course) -> ResponseReturnValue:
    return _list(course, MemberForm())


@routes.post("/courses/<id:course>/members", INSTRUCTORS)
def add_members(course: Course) -> ResponseReturnValue:
    form = MemberForm()
    if form.accepted():
        usernames = dict.fromkeys(re.findall(r"[^\s,;]+", normal_username(form.usernames.data)))
        with form.refusals_at(form.usernames):
            with writing() as session:
                for username in usernames:
                    user = require_user(session, username)
                    services.add_member(
                        session, course, user, form.role.data, actor_id=visit().user.id
                    )
            flash(f"Added {len(usernames)} to the course.")
            return redirect(url_for("courses.members", course=course))
    return _list(course, form)


@routes.post("/courses/<id:course>/members/<id:user>/role", INSTRUCTORS)
def change_role(course: Course, user: User) -> ResponseReturnValue:
    form = RoleForm()
    if not form.accepted():
        abort(400, "Choose one of the roles in the list.")
    with refusals_flashed():
        with writing() as session:
            services.change_role(session, course, user, form.role.data, actor_id=visit().user.id)
        flash(f"The role of {user.name} is now {form.role.data.label}.")
    return _back(course)


@routes.post("/courses/<id:course>/members/<id:user>/remove", INSTRUCTORS)
def remove_member(course: Course, user: User) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.remove_member(session, course, user, actor_id=visit().user.id)
        flash(f"{user.name} is removed. Their work is kept, and returns if you add them again.")
    return _back(course)


@routes.form("/courses/<id:course>/members/<id:user>", INSTRUCTORS)
def edit_member(course: Course, user: User) -> ResponseReturnValue:
    with reading() as session:
        member = session.get(Member, (course.id, user.id)) or abort(404)
        placed = sections.by_user(session, course.id, [user.id])[user.id]
        form = PlacementForm(student_id=member.student_id, sections=placed)
        form.offer(sections.names_in(session, course.id))
    if not form.accepted():
        return form.page("courses/member.html", user=user, role=member.role)
    with writing() as session:
        services.edit_member(
            session, course, user, form.student_id.data, form.chosen, actor_id=visit().user.id
        )
    flash(f"{user.name} is saved.")
    return redirect(url_for("courses.members", course=course))


def _list(course: Course, form: MemberForm) -> ResponseReturnValue:
    listed = services.members_of(course, visit().reaches(Member.user_id), search_text())
    with reading() as session:
        page = page_of(session, listed)
        placed = sections.by_user(session, course.id, [each.user_id for each in page.items])
    return form.page("courses/members.html", page=page, roles=Role, sections=placed)


def _back(course: Course) -> ResponseReturnValue:
    """To the list, unless the caller has just given up the right to see it."""
    with reading() as session:
        role = services.role_in(session, course, visit().user)
    if role and role.is_staff:
        return redirect(url_for("courses.members", course=course))
    return redirect(url_for("courses.home"))
