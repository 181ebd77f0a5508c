"""Accounts that staff make for other people, who then take them over."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..audit.services import record, record_all
from ..courses.models import Member, Role
from ..courses.reach import gives_rights_to
from ..mail.server import mail_server
from ..refusal import Refusal
from .links import hand_out_link, hand_out_links, mail_links
from .models import Purpose, User


def invite(session: Session, user: User, *, actor: User) -> str | None:
    """Mails the invitation. Without a mail server or an address, returns a link to hand out."""
    outcome = invite_all(session, [user], actor=actor).get(user)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def invite_all(
    session: Session, users: Sequence[User], *, actor: User
) -> dict[User, str | Refusal]:
    """For each who was not mailed, a link to hand out, or why there is none."""
    sends_mail, barred = mail_server(session), beyond(session, actor, users)
    outcomes: dict[User, str | Refusal] = {}
    mailed, handed = [], []
    for user in users:
        if user.is_suspended:
            outcomes[user] = Refusal(f"{user.username} is suspended.")
        elif not user.is_unclaimed:
            outcomes[user] = Refusal(f"{user.username} has already set up their account.")
        elif user.email and sends_mail:
            mailed.append((user, user.email))
        elif user.id in barred:
            outcomes[user] = Refusal(
                f"{user.username} has rights outside your courses. "
                "Ask an administrator for the link."
            )
        else:
            handed.append(user)
    if mailed:
        mail_links(session, Purpose.INVITATION, mailed)
    outcomes.update(zip(handed, hand_out_links(session, Purpose.INVITATION, handed), strict=True))
    texts = [f"Mailed an invitation to {user.username}." for user, _ in mailed]
    texts += [f"Took an invitation link for {user.username}." for user in handed]
    record_all(session, "account", texts, actor_id=actor.id)
    return outcomes


def invite_held(session: Session, members: Sequence[Member], *, actor_id: int) -> dict[User, str]:
    """Links to one course's held memberships. Gives those that could not be mailed."""
    if not members:
        return {}
    sends_mail, course_id = mail_server(session), members[0].course_id
    new, mailed, handed = [], [], []
    for member in members:
        user, address = member.user, member.held_address
        if not (sends_mail and address):
            handed.append(user)
        elif user.is_unclaimed and user.email == address:
            # Setting the account up confirms the address, which opens the membership.
            new.append((user, address))
        else:
            mailed.append((user, address))
    if new:
        mail_links(session, Purpose.INVITATION, new)
    if mailed:
        mail_links(session, Purpose.MEMBERSHIP, mailed, course_id)
    texts = [f"Invited {each.user.username} to their held membership." for each in members]
    record_all(session, "role", texts, actor_id=actor_id, course_id=course_id)
    links = hand_out_links(session, Purpose.MEMBERSHIP, handed, course_id)
    return dict(zip(handed, links, strict=True))


def hand_out_reset(session: Session, user: User, *, actor_id: int) -> str:
    record(session, "account", f"Took a reset link for {user.username}.", actor_id=actor_id)
    return hand_out_link(session, Purpose.RESET, user)


def beyond(session: Session, actor: User, users: Sequence[User]) -> set[int]:
    """Whoever holds a link can become its user, and must gain nothing by that."""
    if actor.is_admin:
        return set()
    taught = select(Member.course_id).where(
        gives_rights_to(actor.id), Member.role == Role.INSTRUCTOR
    )
    elsewhere = select(Member.user_id).where(
        Member.user_id.in_([each.id for each in users]),
        Member.course_id.not_in(taught),
        ~Member.is_held,
    )
    privileged = {each.id for each in users if each.is_admin or each.may_create_courses}
    return privileged | set(session.scalars(elsewhere))
