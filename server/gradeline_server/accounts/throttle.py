"""Slows the guessing of passwords, without letting a guesser lock anyone out for long.

An attempt counts against several buckets, and is refused while one of them is full. A browser that
has signed in to the account before has a bucket of its own, which nobody else can fill.
"""

import ipaddress
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..refusal import Refusal
from .credentials import hash_secret
from .models import SignInFailure
from .services import normal_username

LONGEST_WINDOW = timedelta(minutes=5)


@dataclass(frozen=True)
class Bucket:
    name: str
    failures: int
    window: timedelta
    counts: str = "wrong passwords"

    @property
    def key(self) -> str:
        """Hashed, because people type their password in the username's box."""
        return hash_secret(self.name)


class Throttled(Refusal):
    def __init__(self, counted: str, wait: timedelta) -> None:
        seconds = max(1, math.ceil(wait.total_seconds()))
        super().__init__(f"Too many {counted}. Try again in {seconds} seconds.")


def buckets_for(username: str, address: str, known_browser: str | None) -> list[Bucket]:
    minute = timedelta(minutes=1)
    if known_browser:
        return [Bucket(f"browser {known_browser}", 10, LONGEST_WINDOW)]
    username, network = normal_username(username), _network(address)
    return [
        Bucket(f"pair {network} {username}", 5, minute),
        # More than one address can spend, so that a lone guesser locks out only that address.
        Bucket(f"user {username}", 40, LONGEST_WINDOW),
        # Room for a whole lab to mistype at once.
        Bucket(f"address {network}", 300, minute),
    ]


def mail_buckets(recipient: str, address: str) -> list[Bucket]:
    """So that the site's forms can't be used to fill someone's mailbox."""
    return [
        Bucket(f"mail to {normal_username(recipient)}", 3, LONGEST_WINDOW, "requests for mail"),
        Bucket(f"mail from {_network(address)}", 300, LONGEST_WINDOW, "requests for mail"),
    ]


def begin_attempt(session: Session, buckets: Sequence[Bucket], now: datetime) -> list[int]:
    """Counts the attempt as a failure in advance, so that parallel guesses gain nothing."""
    for bucket in buckets:
        filled_at = session.scalar(
            select(SignInFailure.at)
            .where(SignInFailure.bucket == bucket.key, SignInFailure.at > now - bucket.window)
            .order_by(SignInFailure.at.desc())
            .offset(bucket.failures - 1)
            .limit(1)
        )
        if filled_at:
            raise Throttled(bucket.counts, filled_at + bucket.window - now)
    session.execute(delete(SignInFailure).where(SignInFailure.at < now - LONGEST_WINDOW))
    failures = [SignInFailure(bucket=bucket.key, at=now) for bucket in buckets]
    session.add_all(failures)
    session.flush()
    return [failure.id for failure in failures]


def forgive(session: Session, attempt: Sequence[int]) -> None:
    session.execute(delete(SignInFailure).where(SignInFailure.id.in_(attempt)))


def _network(address: str) -> str:
    """One IPv6 customer holds a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
