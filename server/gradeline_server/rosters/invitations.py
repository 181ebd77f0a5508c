"""Who needs an invitation to a course: its rosters' new accounts, and its held members."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, contains_eager

from ..accounts.invitations import invite_all, invite_held
from ..accounts.models import User
from ..courses.models import Member
from ..refusal import Refusal
from .models import RosterAccount


def waiting(course_id: int) -> Select[Member]:
    made_here = User.id.in_(select(RosterAccount.user_id).filter_by(course_id=course_id))
    unclaimed = made_here & User.password_hash.is_(None) & ~User.has_signed_in
    return (
        select(Member)
        .join(Member.user)
        .options(contains_eager(Member.user))
        .where(Member.course_id == course_id, unclaimed | Member.is_held, ~User.is_suspended)
        .order_by(func.lower(User.name), User.id)
    )


def invite_members(
    session: Session, members: Sequence[Member], actor: User
) -> dict[User, str | Refusal]:
    """For each who was not mailed, a link to hand out, or why there is none."""
    held = invite_held(session, [each for each in members if each.is_held], actor_id=actor.id)
    new = [each.user for each in members if not each.is_held]
    return invite_all(session, new, actor=actor) | held
