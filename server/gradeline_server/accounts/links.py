"""Secret links that work once, and the mails that carry them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..database import utc_now
from ..mail import outbox
from ..refusal import Refusal
from .credentials import hash_secret, refuse_if_suspended
from .models import Link, Purpose, User
from .site_address import site_address

DEAD = "This link has expired or was already used. Sign in, or ask for a new one."


@dataclass(frozen=True)
class Letter:
    subject: str
    invitation: str
    lifetime: timedelta
    lifetime_in_words: str


LETTERS = {
    Purpose.INVITATION: Letter(
        "Your Gradeline account",
        "An account is waiting for you on Gradeline, where you hand in programs. To set it up",
        timedelta(days=14),
        "14 days",
    ),
    Purpose.RESET: Letter(
        "Reset your Gradeline password", "To choose a new password", timedelta(hours=2), "2 hours"
    ),
    Purpose.ADDRESS: Letter(
        "Confirm your address for Gradeline",
        "To make this the address of your account",
        timedelta(days=1),
        "a day",
    ),
    Purpose.REGISTRATION: Letter(
        "Finish signing up for Gradeline", "To make your account", timedelta(days=1), "a day"
    ),
    Purpose.MEMBERSHIP: Letter(
        "A course is waiting for you on Gradeline",
        "An instructor has added you to a course. To join it",
        timedelta(days=14),
        "14 days",
    ),
}


def mail_link(session: Session, purpose: Purpose, user: User | None, address: str) -> None:
    mail_links(session, purpose, [(user, address)])


def mail_links(
    session: Session,
    purpose: Purpose,
    to: Sequence[tuple[User | None, str]],
    course_id: int | None = None,
) -> None:
    """Only the mailbox gets such a link, so using it proves the address."""
    letter, mails = LETTERS[purpose], []
    for (user, address), url in zip(to, _new_links(session, purpose, to, course_id), strict=True):
        username = f"Your username is {user.username}. " if user else ""
        body = (
            f"{letter.invitation}, open this link:\n\n{url}\n\n"
            f"{username}The link works once, for {letter.lifetime_in_words}.\n"
            "If you didn't expect this mail, ignore it, and nothing will change.\n"
        )
        mails.append((address, body))
    if not outbox.send_all(session, mails, letter.subject, within=letter.lifetime):
        raise Refusal("This site sends no mail. Ask its administrator for help.")


def hand_out_link(session: Session, purpose: Purpose, user: User) -> str:
    return hand_out_links(session, purpose, [user])[0]


def hand_out_links(
    session: Session, purpose: Purpose, users: Sequence[User], course_id: int | None = None
) -> list[str]:
    """Links for staff to pass on, which prove no address. They replace any earlier ones."""
    theirs = Link.user_id.in_([each.id for each in users]) & (Link.course_id == course_id)
    session.execute(delete(Link).where(theirs, Link.purpose == purpose, Link.address.is_(None)))
    return _new_links(session, purpose, [(each, None) for each in users], course_id)


def find_link(session: Session, code: str) -> Link | None:
    live = Link.secret_hash == hash_secret(code), Link.expires_at > utc_now()
    return session.scalar(select(Link).where(*live))


def use_link(session: Session, code: str) -> Link:
    link = find_link(session, code)
    if link is None:
        raise Refusal(DEAD)
    if link.user_id:
        refuse_if_suspended(session, link.user_id)
    session.delete(link)
    session.flush()
    return link


def _new_links(
    session: Session,
    purpose: Purpose,
    to: Sequence[tuple[User | None, str | None]],
    course_id: int | None,
) -> list[str]:
    codes, now, start = [secrets.token_urlsafe(24) for _ in to], utc_now(), site_address(session)
    session.execute(delete(Link).where(Link.expires_at < now))
    session.add_all(
        Link(
            secret_hash=hash_secret(code),
            purpose=purpose,
            user_id=user.id if user else None,
            address=address,
            course_id=course_id,
            expires_at=now + LETTERS[purpose].lifetime,
        )
        for code, (user, address) in zip(codes, to, strict=True)
    )
    return [f"{start}/links/{code}" for code in codes]
