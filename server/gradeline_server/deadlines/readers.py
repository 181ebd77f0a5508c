"""How much of an assignment's results a user may read."""

from datetime import datetime

from flask import g
from gradeline_feedback import Reader
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..web.access import visit
from ..web.site import reading
from .disclosure import shows_after_due, withholds_scores
from .schedules import Calendar


def student_reader(session: Session, assignment: Assignment, user_id: int, now: datetime) -> Reader:
    calendar = Calendar(session, [assignment])
    schedule = calendar.of_teams([user_id])[assignment.id, user_id]
    return Reader(
        staff=False,
        after_due=shows_after_due(calendar, assignment, now),
        scores_withheld=withholds_scores(assignment, schedule, now),
        released=assignment.released,
    )


def own_reader(assignment: Assignment) -> Reader:
    """The caller's. Lists ask for every row, so it is worked out once in a request."""
    if visit().is_staff:
        return Reader(staff=True, after_due=True)
    known: dict[int, Reader] = g.setdefault("readers", {})
    if assignment.id not in known:
        with reading() as session:
            user_id, now = visit().user.id, visit().arrived_at
            known[assignment.id] = student_reader(session, assignment, user_id, now)
    return known[assignment.id]
