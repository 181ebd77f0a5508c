"""The exam's terms for the caller of the current request."""

from flask import g

from ..assignments.models import Assignment
from ..web.access import visit
from ..web.site import reading
from .rules import Sitting
from .sittings import sitting_of


def own_sitting(assignment: Assignment) -> Sitting:
    """No exam binds staff."""
    now = visit().arrived_at
    if visit().is_staff:
        return Sitting(now)
    known: dict[int, Sitting] = g.setdefault("sittings", {})
    if assignment.id not in known:
        with reading() as session:
            known[assignment.id] = sitting_of(session, assignment, visit().user.id, now)
    return known[assignment.id]


def admit_work(assignment: Assignment, *, from_editor: bool) -> None:
    """For work that is no submission, such as a practice run. Raises Refusal."""
    own_sitting(assignment).admit(assignment.course.time_zone, from_editor=from_editor)
