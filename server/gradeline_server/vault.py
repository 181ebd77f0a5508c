"""Seals the secrets that the server must be able to read back, such as a mail server's password.

The key comes from the secret key, which is never in the database and which workers lack.
"""

import base64
import hmac
from functools import cached_property

from cryptography.fernet import Fernet, InvalidToken

from .settings import Settings

PREFIX = "gradeline-sealed:"


class Unreadable(Exception):
    def __init__(self) -> None:
        super().__init__(
            "Its secret was stored under another secret key. "
            "Enter it again, or bring back the earlier GRADELINE_SECRET_KEY."
        )


def is_in_the_clear(stored: str) -> bool:
    return bool(stored) and not stored.startswith(PREFIX)


class Vault:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _fernet(self) -> Fernet:
        key = hmac.digest(self._settings.secret_key.encode(), b"vault", "sha256")
        return Fernet(base64.urlsafe_b64encode(key))

    def seal(self, secret: str) -> str:
        return secret and PREFIX + self._fernet.encrypt(secret.encode()).decode()

    def unseal(self, stored: str) -> str:
        """A secret that an older version stored in the clear comes back as it is."""
        if not stored.startswith(PREFIX):
            return stored
        try:
            return self._fernet.decrypt(stored.removeprefix(PREFIX)).decode()
        except InvalidToken:
            raise Unreadable from None
