"""An instructor submits for a student."""

from collections.abc import Sequence
from datetime import datetime

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from wtforms.validators import InputRequired

from ..accounts.services import find_user
from ..assignments.models import Assignment
from ..deadlines.schedules import schedule_of
from ..grades.students import is_student
from ..refusal import Refusal
from ..web.access import INSTRUCTORS
from ..web.forms import Form, Line
from ..web.routes import Routes
from ..web.site import reading
from ..web.time_field import CourseTime
from ..web.transfers import MAX_REQUEST_BYTES, uploads
from .intake import hand_in
from .models import Submission

routes = Routes()


class BehalfForm(Form):
    student = Line(
        "The student's username",
        [InputRequired()],
        render_kw={"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"},
    )
    as_of = CourseTime(
        "Count it as submitted at",
        description="It gets the bonus or late penalty of this time. If empty, it is now.",
    )


def hand_in_for(
    assignment: Assignment, username: str, sent: Sequence[tuple[str, bytes]], as_of: datetime | None
) -> Submission:
    with reading() as session:
        student = find_user(session, username)
        if student is None or not is_student(session, assignment.course_id, student.id):
            raise Refusal(f"No student of this course has the username “{username}”.")
    return hand_in(assignment, sent, on_behalf_of=student, as_of=as_of)


@routes.form("/assignments/<id:assignment>/submit-for", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def submit_for(assignment: Assignment) -> ResponseReturnValue:
    form, refusal = BehalfForm(student=request.args.get("student", "")), ""
    if form.accepted():
        try:
            submission = hand_in_for(assignment, form.student.data, uploads(), form.as_of.moment)
        except Refusal as error:
            refusal = str(error)
        else:
            flash(f"Submitted for {form.student.data}.")
            return redirect(url_for("submissions.show", submission=submission), 303)
    with reading() as session:
        student = find_user(session, form.student.data)
        if student and not is_student(session, assignment.course_id, student.id):
            student = None
        schedule = student and schedule_of(session, assignment, student.id)
    html, status = form.page(
        "submissions/behalf.html",
        assignment=assignment,
        student=student,
        schedule=schedule,
        refusal=refusal,
    )
    return html, 422 if refusal else status
