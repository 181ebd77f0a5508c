"""The home page, and making and editing courses."""

from flask import flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..accounts.services import require_user
from ..web.access import ADMINS, INSTRUCTORS, SIGNED_IN, visit
from ..web.forms import search_text
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import services
from .forms import CourseForm, NewCourseForm
from .models import Course

routes = Routes(course=Thing(Course, lambda session, course: course))


@routes.get("/", SIGNED_IN)
def home() -> ResponseReturnValue:
    with reading() as session:
        page = page_of(session, services.memberships_of(visit().user))
    return render_template("courses/home.html", page=page)


@routes.get("/admin/courses", ADMINS)
def every_course() -> ResponseReturnValue:
    found = select(Course).where(Course.title.icontains(search_text(), autoescape=True))
    with reading() as session:
        page = page_of(session, found.order_by(Course.id.desc()))
    return render_template("courses/every_course.html", page=page)


@routes.form("/admin/courses/new", ADMINS)
def add() -> ResponseReturnValue:
    user = visit().user
    form = NewCourseForm(instructor=user.username)
    if form.accepted():
        with form.refusals_at(form.instructor), writing() as session:
            instructor = require_user(session, form.instructor.data)
            course = services.add_course(
                session, form.title.data, form.time_zone.data, instructor, actor_id=user.id
            )
            return redirect(url_for("assignments.index", course=course))
    return form.page("courses/add.html")


@routes.form("/courses/<id:course>/settings", INSTRUCTORS)
def settings(course: Course) -> ResponseReturnValue:
    form = CourseForm(obj=course)
    if not form.accepted():
        return form.page("courses/settings.html")
    with writing() as session:
        services.edit_course(
            session, course.id, form.title.data, form.time_zone.data, actor_id=visit().user.id
        )
    flash("The course is saved.")
    return redirect(url_for("courses.settings", course=course))
