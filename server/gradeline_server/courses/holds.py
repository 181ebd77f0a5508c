"""Holds a membership back while its account may not be the person's whom staff meant.

An instructor's roster can make an account with any unused username, and that instructor can take
it over. So such a username proves nothing in anyone else's course.
"""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from ..accounts.models import Link, User
from ..audit.services import record
from ..rosters.models import RosterAccount
from .models import Member


def to_hold(
    session: Session, course_id: int, addresses: Mapping[int, str | None], *, actor_id: int | None
) -> set[int]:
    """Of the users whom the actor enrols, each with the address that the actor knows them by."""
    if actor_id is None:
        return set()
    doubtful = select(User).join(RosterAccount, RosterAccount.user_id == User.id)
    doubtful = doubtful.where(
        User.id.in_(addresses.keys() - {actor_id}),
        ~RosterAccount.is_proven,
        RosterAccount.course_id != course_id,
        RosterAccount.maker_id.is_distinct_from(actor_id),
    )
    return {
        user.id
        for user in session.scalars(doubtful)
        if not (user.email_is_verified and user.email in (user.username, addresses[user.id]))
    }


def is_unproven(session: Session, user: User) -> bool:
    made = session.get(RosterAccount, user.id)
    is_own_address = user.email_is_verified and user.email == user.username
    return made is not None and not (made.is_proven or is_own_address)


def prove(session: Session, user: User, *, actor_id: int) -> None:
    """Notes that the username is its holder's, which opens all their memberships."""
    made = session.get(RosterAccount, user.id)
    if made and not made.is_proven:
        made.is_proven = True
        # The roster's instructor may have kept one, or may read the address that it went to.
        session.execute(delete(Link).filter_by(user_id=user.id))
        text = f"The username {user.username} is known to be its holder's."
        record(session, "account", text, actor_id=actor_id)
        release(session, user)


def release_by_address(session: Session, user: User, address: str) -> None:
    """For a user who has just confirmed it."""
    if address == user.username:
        prove(session, user, actor_id=user.id)
    else:
        release(session, user, Member.held_address == address)


def release(session: Session, user: User, *which: ColumnElement[bool]) -> None:
    held = update(Member).where(Member.user_id == user.id, Member.is_held, *which)
    opened = held.values(is_held=False, held_address=None).returning(Member.course_id)
    for course_id in session.scalars(opened).all():
        text = f"Opened the held membership of {user.username}."
        record(session, "role", text, actor_id=None, course_id=course_id)
