"""The memberships that give a user rights."""

from flask import g, has_request_context
from sqlalchemy import ColumnElement

from .models import Member


def gives_rights_to(user_id: int) -> ColumnElement[bool]:
    """Leaves out held memberships, and those beyond the limit of the caller's own sign-in."""
    theirs = (Member.user_id == user_id) & ~Member.is_held
    limit = course_limit_of(user_id)
    return theirs if limit is None else theirs & Member.course_id.in_(limit)


def course_limit_of(user_id: int) -> list[int] | None:
    """The only courses that are open to them, if they are the caller and came from an LMS."""
    visit = g.get("visit") if has_request_context() else None
    is_limited = visit and visit.course_limit is not None and visit.user.id == user_id
    return visit.course_limit if visit and is_limited else None
