"""Joining a course with a code or from the list of open ones, and leaving it."""

from flask import abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..web.access import INSTRUCTORS, MEMBERS, SIGNED_IN, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import joining, services
from .forms import CodeForm
from .models import Course, Member

routes = Routes()


@routes.form("/join", SIGNED_IN)
def join() -> ResponseReturnValue:
    form = CodeForm()
    if form.accepted():
        with form.refusals_at(form.code):
            with writing() as session:
                course = joining.course_with_code(session, form.code.data)
                joining.join(session, course, visit().user)
            return _welcome(course)
    own = select(Member.course_id).filter_by(user_id=visit().user.id)
    others = joining.open_courses().where(Course.id.not_in(own), services.titled(search_text()))
    with reading() as session:
        page = page_of(session, others.order_by(Course.id.desc()))
    return form.page("courses/join.html", page=page)


@routes.post("/join/<id:any_course>", SIGNED_IN)
def join_open(any_course: Course) -> ResponseReturnValue:
    with writing() as session:
        this = joining.open_courses().where(Course.id == any_course.id)
        joining.join(session, session.scalar(this) or abort(404), visit().user)
    return _welcome(any_course)


@routes.post("/courses/<id:course>/leave", MEMBERS)
def leave(course: Course) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.remove_member(session, course, visit().user, actor_id=visit().user.id)
        flash(f"You have left {course.title}. Your work is kept, in case you come back.")
    return redirect(url_for("courses.home"))


@routes.post("/courses/<id:course>/code", INSTRUCTORS)
def renew_code(course: Course) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            joining.renew_code(session, course.id, actor_id=visit().user.id)
        flash("The old code no longer works. Those who used it stay in the course.")
    return redirect(url_for("courses.settings", course=course))


def _welcome(course: Course) -> ResponseReturnValue:
    flash(f"You are in {course.title}.")
    return redirect(url_for("assignments.index", course=course))
