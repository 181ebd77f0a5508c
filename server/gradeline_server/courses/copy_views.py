"""The page that copies a course to a new term."""

from datetime import date

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..assignments.services import assignments_of
from ..web.access import Rule, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.time_field import YEARS, CourseTime
from .copying import copy_course, first_deadline, shifted, times_of
from .forms import TitleForm
from .models import Course

routes = Routes()

COPIERS = Rule(
    "the course's instructors, if an administrator allows them to create courses",
    lambda visit: visit.is_instructor and visit.may_create_courses,
)


@routes.form("/courses/<id:course>/copy", COPIERS)
def copy(course: Course) -> ResponseReturnValue:
    with reading() as session:
        assignments = {each.id: each for each in session.scalars(assignments_of(course))}
    times = times_of(assignments.values())
    first_day = request.args.get("first_day", type=date.fromisoformat)
    if times and not (first_day and first_day.year in YEARS):
        return render_template("courses/copy_start.html", first=first_deadline(times))
    unbound = {
        f"{name}_{id}": CourseTime(f"{assignments[id].current_version.title}: {name}")
        for id, name in times
    }
    form = type("CopyForm", (TitleForm,), unbound)(title=course.title)
    fields = {(id, name): form[f"{name}_{id}"] for id, name in times}
    if request.method != "POST" and times and first_day:
        for key, clock in shifted(times, course.time_zone, first_day).items():
            fields[key].data = clock
    if form.accepted():
        new_times = {key: field.moment for key, field in fields.items()}
        with form.refusals_at(form.title):
            with writing() as session:
                made = copy_course(session, course, form.title.data, new_times, visit().user)
            flash("This is the copy. Add its staff and students under Members.")
            return redirect(url_for("assignments.index", course=made))
    page: ResponseReturnValue = form.page("courses/copy.html")
    return page
