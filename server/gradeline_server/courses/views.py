"""Making, editing, archiving and deleting courses."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..accounts.services import require_user
from ..web.access import ADMINS, COURSE_CREATORS, INSTRUCTORS, MEMBERS, STAFF, Rule, Visit, visit
from ..web.forms import search_text
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import joining, lifecycle, services, student_view
from .forms import NewCourseForm, SettingsForm
from .models import Course, Role

routes = Routes(
    course=Thing(Course, lambda session, course: course),
    # For a course that the caller is not in, or that is deleted. The route decides who may see it.
    any_course=Thing(Course, lambda session, course: None),
)


def _may_restore(visit: Visit) -> bool:
    with reading() as session:
        role = services.role_in(session, visit.things["any_course"], visit.user)
    return role is Role.INSTRUCTOR or abort(404)


@routes.get("/admin/courses", ADMINS)
def every_course() -> ResponseReturnValue:
    found = select(Course).where(services.titled(search_text()))
    with reading() as session:
        page = page_of(session, found.order_by(Course.id.desc()))
    return render_template("courses/every_course.html", page=page)


@routes.form("/courses/new", COURSE_CREATORS)
def add() -> ResponseReturnValue:
    user = visit().user
    form = NewCourseForm(instructor=user.username)
    if form.accepted():
        with form.refusals_at(form.instructor), writing() as session:
            instructor = require_user(session, form.instructor.data)
            course = services.add_course(
                session, form.title.data, form.time_zone.data, instructor, actor_id=user.id
            )
            if not services.role_in(session, course, instructor):
                flash(f"{instructor.name} must first open a link from Members → Invitations.")
            if not services.role_in(session, course, user):
                flash(f"{instructor.name} now teaches {course.title}.")
                return redirect(url_for("courses.home"))
            return redirect(url_for("assignments.index", course=course))
    return form.page("courses/add.html")


@routes.form("/courses/<id:course>/settings", INSTRUCTORS)
def settings(course: Course) -> ResponseReturnValue:
    form = SettingsForm(obj=course)
    if not form.accepted():
        return form.page("courses/settings.html")
    actor_id = visit().user.id
    with writing() as session:
        services.edit_course(
            session, course.id, form.title.data, form.time_zone.data, actor_id=actor_id
        )
        joining.set_joining(session, course.id, form.joining.data, actor_id=actor_id)
    flash("The course is saved.")
    return redirect(url_for("courses.settings", course=course))


@routes.post("/courses/<id:course>/as-student", STAFF)
def view_as_student(course: Course) -> ResponseReturnValue:
    student_view.turn_on(course)
    return redirect(url_for("assignments.index", course=course))


@routes.post("/courses/<id:course>/as-staff", MEMBERS)
def view_as_staff(course: Course) -> ResponseReturnValue:
    student_view.turn_off()
    return redirect(url_for("assignments.index", course=course))


@routes.post("/courses/<id:course>/archive", INSTRUCTORS)
def archive(course: Course) -> ResponseReturnValue:
    with writing() as session:
        archived = "undo" not in request.form
        lifecycle.set_archived(session, course.id, archived, actor_id=visit().user.id)
    return redirect(url_for("courses.settings", course=course))


@routes.post("/courses/<id:course>/delete", INSTRUCTORS)
def delete(course: Course) -> ResponseReturnValue:
    with writing() as session:
        lifecycle.set_deleted(session, course.id, True, actor_id=visit().user.id)
    flash(f"{course.title} is deleted. Choose Restore to undo that.")
    return redirect(url_for("courses.every_course" if visit().is_admin else "courses.past"))


@routes.post("/courses/<id:any_course>/restore", Rule(INSTRUCTORS.who, _may_restore))
def restore(any_course: Course) -> ResponseReturnValue:
    with writing() as session:
        lifecycle.set_deleted(session, any_course.id, False, actor_id=visit().user.id)
    flash("The course is back, with its members and all their work.")
    return redirect(url_for("assignments.index", course=any_course))
