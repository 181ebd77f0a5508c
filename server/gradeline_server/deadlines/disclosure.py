"""When students may see what waits for the deadline."""

from datetime import datetime

from ..assignments.models import Assignment
from .schedule import Schedule
from .schedules import Calendar


def shows_after_due(calendar: Calendar, assignment: Assignment, now: datetime) -> bool:
    """Once nobody can still submit for credit, as those who can would be told the answers."""
    if assignment.released or not calendar.of_class(assignment).has_closed(now):
        return assignment.released
    last_close = calendar.last_close(assignment)
    return last_close is not None and now > last_close


def withholds_scores(assignment: Assignment, schedule: Schedule, now: datetime) -> bool:
    """`schedule` is the team's, not narrowed: ending an exam early shows no score."""
    return assignment.policy.withhold_scores and not (
        assignment.released or schedule.has_closed(now)
    )
