"""Hashes and checks passwords, with Argon2id."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

MAX_LENGTH = 1000

# OWASP's first choice. The library's default takes 64 MB, too much when a class signs in at once.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_AT_ONCE = threading.BoundedSemaphore(2)


def hash_password(password: str) -> str:
    with _AT_ONCE:
        return _HASHER.hash(_normal(password))


def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so that timing doesn't tell which accounts exist."""
    against = password_hash or _decoy()
    try:
        with _AT_ONCE:
            return _HASHER.verify(against, _normal(password))
    except VerificationError:
        return False


def random_password() -> str:
    """Nearly 80 bits, without the letters that people misread."""
    letters = "abcdefghjkmnpqrstuvwxyz23456789"
    return "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(4))


def is_same(one: str, other: str) -> bool:
    return _normal(one) == _normal(other)


def _normal(password: str) -> str:
    """Keyboards differ in how they encode an accented letter."""
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return hash_password(secrets.token_urlsafe())
