"""Putting mail in the outbox, and what becomes of it there."""

from collections.abc import Iterable
from datetime import timedelta
from email.utils import make_msgid

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ..database import storable, utc_now
from .models import Mail
from .server import mail_server

LEASE = timedelta(minutes=3)
"""A mail whose sender died is tried again after this long."""
FIRST_WAIT = timedelta(seconds=15)
LONGEST_WAIT = timedelta(minutes=10)
KEPT_FOR = timedelta(days=30)


def send(
    session: Session, recipient: str, subject: str, body: str, *, within: timedelta = timedelta(7)
) -> bool:
    """The mail leaves once the transaction commits. False if the site has no mail server."""
    return send_all(session, [(recipient, body)], subject, within=within)


def send_all(
    session: Session, letters: Iterable[tuple[str, str]], subject: str, *, within: timedelta
) -> bool:
    """As `send`, for pairs of recipient and body."""
    server, now = mail_server(session), utc_now()
    if server is None:
        return False
    session.execute(delete(Mail).where(Mail.created_at < now - KEPT_FOR))
    session.add_all(
        Mail(
            recipient=recipient,
            subject=" ".join(subject.split()),
            body=body,
            message_id=make_msgid(domain=server.sender.rpartition("@")[2]),
            created_at=now,
            expires_at=now + within,
            next_try_at=now,
        )
        for recipient, body in letters
    )
    return True


def next_due(session: Session) -> Mail | None:
    due = select(Mail).where(Mail.next_try_at <= utc_now())
    return session.scalar(due.order_by(Mail.expires_at, Mail.id).limit(1))


def claim(session: Session) -> Mail | None:
    """The most urgent mail, which no other process will take until the lease ends."""
    while mail := next_due(session):
        if mail.expires_at > utc_now():
            mail.next_try_at, mail.tries = utc_now() + LEASE, mail.tries + 1
            return mail
        give_up(session, mail, f"It expired unsent. {mail.error}")
    return None


def mark_sent(session: Session, mail: Mail) -> None:
    _change(session, mail, next_try_at=None, body="", error="", sent_at=utc_now())


def give_up(session: Session, mail: Mail, reason: str) -> None:
    _change(session, mail, next_try_at=None, body="", error=storable(reason))


def postpone(session: Session, mail: Mail, reason: str) -> None:
    wait = min(FIRST_WAIT * 2 ** min(mail.tries - 1, 10), LONGEST_WAIT)
    _change(session, mail, next_try_at=utc_now() + wait, error=storable(reason))


def retry_now(session: Session) -> None:
    """Leaves alone the mail that is on its first try."""
    failed = Mail.next_try_at.is_not(None), Mail.error != ""
    session.execute(update(Mail).where(*failed).values(next_try_at=utc_now()))


def _change(session: Session, mail: Mail, **values: object) -> None:
    waiting = Mail.id == mail.id, Mail.next_try_at.is_not(None)
    session.execute(update(Mail).where(*waiting).values(**values))
