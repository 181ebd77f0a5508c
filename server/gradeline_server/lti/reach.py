"""Keeps a sign-in that came from an LMS inside the courses that it was launched into."""

from flask import abort, request
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..courses.models import Member
from ..sign_in.models import Identity
from ..web.access import Visit
from ..web.site import reading
from .models import Context, Person

ALWAYS_OPEN = {
    "accounts.password",
    "accounts.revoke_token",
    "accounts.show_account",
    "accounts.tokens",
    "courses.home",
    "courses.list_courses",
    "courses.past",
    "ide.addresses",
}
"""These keep to the limit by themselves, or ask for the password."""
FIRST_WAY_IN = {"accounts.address", "sign_in.connect", "sign_in.own"}
BEYOND = (
    "You came here from your LMS, which opens only its own course. "
    "For this page, sign out, and sign in to Gradeline itself."
)


def check(visit: Visit) -> None:
    """For the guard. A course's pages need no check, as the caller has no role beyond the limit."""
    if visit.course_limit is None or visit.course or request.endpoint in ALWAYS_OPEN:
        return
    if request.endpoint not in FIRST_WAY_IN or not _has_only_the_lms(visit.user):
        abort(403, BEYOND)


def _has_only_the_lms(user: User) -> bool:
    """Then the account holds nothing that an LMS doesn't open already."""
    with reading() as session:
        stored = session.get_one(User, user.id)
        is_special = stored.password_hash or stored.is_admin or stored.may_create_courses
        return not (is_special or _has_more(session, user.id))


def _has_more(session: Session, user_id: int) -> bool:
    platforms = select(Person.platform_id).filter_by(user_id=user_id)
    linked = select(Context.course_id).where(Context.platform_id.in_(platforms))
    unlinked = Member.course_id.not_in(linked)
    elsewhere = exists().where(Member.user_id == user_id, unlinked)
    return bool(session.scalar(select(elsewhere | exists().where(Identity.user_id == user_id))))
