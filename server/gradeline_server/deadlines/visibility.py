"""Keeps an assignment from students until it opens for them."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, bindparam, select, true
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..database import fetch
from ..web.access import Visit, visit
from .models import Override
from .schedules import Calendar

_PUT_OFF = (
    select(Override.assignment_id)
    .where(Override.assignment_id == bindparam("id"), Override.opens_at > bindparam("now"))
    .limit(1)
)


def is_hidden(session: Session, assignment: Assignment, visit: Visit) -> bool:
    """For a `Thing`'s `hidden_from`. Nearly always, one small query settles it."""
    if visit.is_staff:
        return False
    now = visit.arrived_at
    has_opened = (assignment.opens_at or now) <= now
    if has_opened and not fetch(session, _PUT_OFF, id=assignment.id, now=now):
        return False
    return bool(_unopened(session, [assignment], visit))


def visible(session: Session, course_ids: Collection[int]) -> ColumnElement[bool]:
    """The condition for every list of these courses' assignments that a student may get."""
    if visit().is_staff:
        return true()
    now = visit().arrived_at
    put_off = select(Override.assignment_id).where(Override.opens_at > now)
    doubtful = select(Assignment).where(
        Assignment.course_id.in_(course_ids),
        (Assignment.opens_at > now) | Assignment.id.in_(put_off),
    )
    return Assignment.id.not_in(_unopened(session, session.scalars(doubtful).all(), visit()))


def _unopened(session: Session, assignments: Collection[Assignment], visit: Visit) -> list[int]:
    found = Calendar(session, assignments).of_teams([visit.user.id]) if assignments else {}
    return [id for (id, _), each in found.items() if not each.has_opened(visit.arrived_at)]
