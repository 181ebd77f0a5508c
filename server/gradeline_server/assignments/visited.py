"""The assignment of the request's things, read once for the guard and the view."""

from flask import g
from sqlalchemy.orm import Session

from .models import Assignment


def visited_assignment(session: Session, assignment_id: int) -> Assignment:
    """As it was when the request came, so never for a check inside a write."""
    known: dict[int, Assignment] = g.setdefault("visited_assignments", {})
    if assignment_id not in known:
        known[assignment_id] = session.get_one(Assignment, assignment_id)
    return known[assignment_id]
