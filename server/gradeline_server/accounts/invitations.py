"""Accounts that staff make for other people, who then take them over."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ..audit.services import record
from ..courses.models import Member, Role
from ..mail.server import mail_server
from ..refusal import Refusal
from .links import hand_out_link, mail_link
from .models import Purpose, User


def invite(session: Session, user: User, *, actor: User) -> str | None:
    """Mails the invitation. Without a mail server or an address, returns a link to hand out."""
    if not user.is_unclaimed:
        raise Refusal(f"{user.username} has already set up their account.")
    if user.email and mail_server(session):
        mail_link(session, Purpose.INVITATION, user, user.email)
        record(session, "account", f"Mailed an invitation to {user.username}.", actor_id=actor.id)
        return None
    if not _may_hold_link(session, actor, user):
        raise Refusal(
            f"{user.username} has rights outside your courses. Ask an administrator for the link."
        )
    record(session, "account", f"Took an invitation link for {user.username}.", actor_id=actor.id)
    return hand_out_link(session, Purpose.INVITATION, user)


def hand_out_reset(session: Session, user: User, *, actor_id: int) -> str:
    record(session, "account", f"Took a reset link for {user.username}.", actor_id=actor_id)
    return hand_out_link(session, Purpose.RESET, user)


def _may_hold_link(session: Session, actor: User, user: User) -> bool:
    """Whoever holds the link can become the user, and must gain nothing by that."""
    if actor.is_admin:
        return True
    taught = select(Member.course_id).filter_by(user_id=actor.id, role=Role.INSTRUCTOR)
    elsewhere = exists().where(Member.user_id == user.id, Member.course_id.not_in(taught))
    return not (user.is_admin or user.may_create_courses or session.scalar(select(elsewhere)))
