"""The exam's terms for the caller of the current request."""

from datetime import datetime

from flask import g

from ..assignments.models import Assignment
from ..refusal import Refusal
from ..times import format_time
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


def admit_work(assignment: Assignment, *, from_editor: bool) -> datetime:
    """The time that the work counts as sent at. Raises Refusal if the exam doesn't take it."""
    sitting = own_sitting(assignment)
    if sitting.awaits_start:
        raise Refusal("You haven't started this exam. Open the assignment, and choose Start.")
    if sitting.ends_at and not sitting.takes_work:
        end = format_time(sitting.ends_at, assignment.course.time_zone, seconds=True)
        raise Refusal(
            f"Your time for this exam ended at {end}, so this was not accepted. What you "
            "submitted or saved before then is kept. If you need more time, ask your instructor."
        )
    if sitting.editor_only and not from_editor:
        raise Refusal(
            "This exam takes no uploads. Open the assignment, and write your work in its editor."
        )
    return sitting.sent_at
