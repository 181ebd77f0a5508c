"""The page that copies a course to a new term."""

from datetime import date, datetime

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..assignments.models import Assignment
from ..assignments.services import assignments_of
from ..web.access import Rule, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.time_field import YEARS, CourseTime
from .copying import copy_course, shifted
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
        dated = {it: it.due_at for it in session.scalars(assignments_of(course)) if it.due_at}
    first_day = request.args.get("first_day", type=date.fromisoformat)
    if dated and not (first_day and first_day.year in YEARS):
        return render_template("courses/copy_start.html", first=min(dated.values()))
    form = _form_for(dated)(title=course.title)
    fields = {each.id: getattr(form, f"due_{each.id}") for each in dated}
    if request.method != "POST" and first_day:
        clocks = shifted(list(dated.values()), course.time_zone, first_day)
        for field, clock in zip(fields.values(), clocks, strict=True):
            field.data = clock
    if form.accepted():
        deadlines = {assignment_id: field.moment for assignment_id, field in fields.items()}
        with form.refusals_at(form.title):
            with writing() as session:
                made = copy_course(session, course, form.title.data, deadlines, visit().user)
            flash("This is the copy. Add its staff and students under Members.")
            return redirect(url_for("assignments.index", course=made))
    return form.page("courses/copy.html")


def _form_for(dated: dict[Assignment, datetime]) -> type[TitleForm]:
    fields = {f"due_{each.id}": CourseTime(each.current_version.title) for each in dated}
    return type("CopyForm", (TitleForm,), fields)
