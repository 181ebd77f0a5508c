"""A ticket is the web app's word on who may run what. It opens one terminal, and soon."""

import secrets

from cachetools import TTLCache
from itsdangerous import BadData, URLSafeTimedSerializer
from pydantic import BaseModel, Field

LIFETIME_SECONDS = 30
MAX_REMEMBERED = 100_000


class Screen(BaseModel):
    rows: int = Field(default=24, ge=1, le=500)
    columns: int = Field(default=80, ge=1, le=1000)


class Ticket(Screen):
    id: str = Field(default_factory=secrets.token_urlsafe)
    origin: str
    """Of the page that asked for it."""
    user_id: int
    version_id: int
    submission_id: int | None = None
    """None runs the user's draft."""
    is_masked: bool = False
    """Grading is blind, so the submission runs with its authors' names taken out."""
    program: str = ""
    arguments: list[str] = []
    may_run: bool = True
    """False only compiles."""
    is_staff: bool = False
    seconds_left: float | None = None
    """Of an exam."""


class Tickets:
    def __init__(self, secret_key: str) -> None:
        self._signer = URLSafeTimedSerializer(secret_key, salt="terminal")
        self._used: TTLCache[str, bool] = TTLCache(MAX_REMEMBERED, 2 * LIFETIME_SECONDS)

    def issue(self, ticket: Ticket) -> str:
        return self._signer.dumps(ticket.model_dump())

    def redeem(self, text: str, origin: str) -> Ticket | None:
        """None if it is forged, old or used, or if another site's page presents it."""
        try:
            ticket = Ticket.model_validate(self._signer.loads(text, max_age=LIFETIME_SECONDS))
        except BadData:
            return None
        if ticket.origin != origin or ticket.id in self._used:
            return None
        self._used[ticket.id] = True
        return ticket
