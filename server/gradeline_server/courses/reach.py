"""The memberships that give a user rights."""

from flask import g, has_request_context
from sqlalchemy import ColumnElement

from .models import Member


def gives_rights_to(user_id: int) -> ColumnElement[bool]:
    """Leaves out held memberships, and those beyond the limit of the caller's own sign-in."""
    theirs = (Member.user_id == user_id) & ~Member.is_held
    visit = g.get("visit") if has_request_context() else None
    if visit and visit.course_limit is not None and visit.user.id == user_id:
        return theirs & Member.course_id.in_(visit.course_limit)
    return theirs
