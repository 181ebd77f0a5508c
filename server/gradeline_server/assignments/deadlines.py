"""What an assignment's deadline allows at a given moment."""

from datetime import datetime

from .models import Assignment


def is_past_due(assignment: Assignment, moment: datetime) -> bool:
    """The deadline's own instant is still on time."""
    return assignment.due_at is not None and moment > assignment.due_at


def shows_after_due_steps(assignment: Assignment, moment: datetime) -> bool:
    return assignment.released or is_past_due(assignment, moment)
