"""Shuts a user out by every way in, and keeps their work, memberships and password."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..audit.services import record
from ..refusal import Refusal
from .credentials import end_sign_ins, revoke_tokens
from .models import Link, User


def set_suspended(session: Session, user_id: int, is_suspended: bool, *, actor_id: int) -> None:
    # The second check stops two administrators who suspend each other at the same moment.
    if user_id == actor_id or session.get_one(User, actor_id).is_suspended:
        raise Refusal("You can't suspend your own account. Ask another administrator.")
    user = session.get_one(User, user_id)
    if is_suspended == user.is_suspended:
        return
    user.is_suspended = is_suspended
    end_sign_ins(session, user_id)
    revoke_tokens(session, user_id)
    session.execute(delete(Link).filter_by(user_id=user_id))
    verb = "Suspended" if is_suspended else "Ended the suspension of"
    record(session, "account", f"{verb} {user.username}.", actor_id=actor_id)


def suspended_among(session: Session, user_ids: Collection[int]) -> set[int]:
    return set(session.scalars(select(User.id).where(User.id.in_(user_ids), User.is_suspended)))
