"""Short-lived secrets, which carry a launch or a permission from one request to another."""

import secrets
from datetime import timedelta
from enum import Enum
from typing import Any

from sqlalchemy import delete
from sqlalchemy.orm import Session

from ..accounts.credentials import hash_secret
from ..database import utc_now
from ..refusal import Refusal
from .models import Ticket

START_AGAIN = "This page is too old, or was used already. Go back to your LMS, and open it again."


class Kind(Enum):
    """How long it lasts, and what to say to someone whose ticket is no good."""

    NONCE = timedelta(hours=1), "This launch was used already. Open the link in your LMS again."
    ENTRY = timedelta(minutes=30), START_AGAIN
    CHOICE = timedelta(hours=1), START_AGAIN
    CODE = timedelta(hours=1), "That code is wrong, used or over an hour old. Get a new one."
    REGISTRATION = timedelta(days=7), "That address is used or too old. Get a new one in Gradeline."

    def __init__(self, lifetime: timedelta, refusal: str) -> None:
        self.lifetime, self.refusal = lifetime, refusal


def issue(session: Session, kind: Kind, facts: dict[str, Any], secret: str = "") -> str:
    """A secret that is given can be issued only once."""
    secret, now = secret or secrets.token_urlsafe(18), utc_now()
    session.execute(delete(Ticket).where(Ticket.expires_at < now))
    if session.get(Ticket, _hash(kind, secret)):
        raise Refusal(kind.refusal)
    session.add(
        Ticket(secret_hash=_hash(kind, secret), facts=facts, expires_at=now + kind.lifetime)
    )
    return secret


def find(session: Session, kind: Kind, secret: str) -> Ticket:
    ticket = session.get(Ticket, _hash(kind, secret))
    if ticket is None or ticket.expires_at <= utc_now():
        raise Refusal(kind.refusal)
    return ticket


def use(session: Session, kind: Kind, secret: str) -> dict[str, Any]:
    session.delete(ticket := find(session, kind, secret))
    return ticket.facts


def _hash(kind: Kind, secret: str) -> str:
    return hash_secret(f"{kind.name} {secret}")
