"""What students' pages show of deadlines, and choosing the submission that counts."""

from collections.abc import Collection

from flask import flash, g, redirect, url_for
from flask.typing import ResponseReturnValue

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.visited import visited_assignment
from ..courses.models import Course
from ..submissions.models import Submission
from ..submissions.reading import AUTHORS_AND_STAFF
from ..web.access import visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes
from ..web.site import reading, writing
from . import choice, sentences
from .counting import Counted
from .prospects import Prospect, late_days_of, prospect_of
from .schedule import Schedule
from .schedules import Calendar, schedules_of
from .wording import quantity

routes = Routes()
routes.helpers.update(
    quantity=quantity,
    cost_in_words=sentences.cost,
    terms_in_words=sentences.terms,
    counting_in_words=sentences.COUNTING.get,
)


@routes.helper
def own_schedules(assignments: Collection[Assignment]) -> dict[int, Schedule]:
    """By assignment id. Staff get the class's."""
    known: dict[int, Schedule] = g.setdefault("schedules", {})
    if new := [each for each in assignments if each.id not in known]:
        with reading() as session:
            if visit().is_staff:
                calendar = Calendar(session, new)
                known.update((each.id, calendar.of_class(each)) for each in new)
            else:
                found = schedules_of(session, new, [visit().user.id])
                known.update((id, schedule) for (id, _), schedule in found.items())
    return known


@routes.helper
def own_prospect(assignment: Assignment) -> Prospect:
    known: dict[int, Prospect] = g.setdefault("prospects", {})
    if assignment.id not in known:
        with reading() as session:
            user_id, now = visit().user.id, visit().arrived_at
            known[assignment.id] = prospect_of(session, assignment, user_id, now)
    return known[assignment.id]


@routes.helper
def standing_of_team(submission: Submission) -> tuple[Assignment, Counted]:
    with reading() as session:
        assignment = visited_assignment(session, submission.assignment_id)
        user_id, now = visit().user.id, visit().arrived_at
        return assignment, choice.team_standing(
            session, assignment, submission, user_id, now, staff=visit().is_staff
        )


@routes.helper
def late_days_in(course: Course, user_id: int) -> tuple[int, int] | None:
    with reading() as session:
        return late_days_of(session, course, user_id, visit().arrived_at, staff=visit().is_staff)


@routes.helper
def entered_by(submission: Submission) -> str:
    with reading() as session:
        return session.get_one(User, submission.entered_by_id).name


@routes.post("/submissions/<id:submission>/choose", AUTHORS_AND_STAFF)
def choose(submission: Submission) -> ResponseReturnValue:
    caller = visit()
    with refusals_flashed():
        with writing() as session:
            choice.choose(
                session, submission.id, caller.user, caller.arrived_at, staff=caller.is_staff
            )
        flash(f"Submission {submission.number} is now the one that counts.")
    return redirect(url_for("submissions.show", submission=submission), 303)
