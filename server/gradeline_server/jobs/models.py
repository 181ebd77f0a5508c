"""The queue, and the workers that take from it."""

from datetime import datetime
from enum import IntEnum

from sqlalchemy import JSON, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base

_RUNNING = text("token IS NOT NULL")


class Priority(IntEnum):
    """Lower goes first."""

    FRESH = 0
    """Someone is waiting for it. Each person has at most one such job at a time."""
    BACKLOG = 10
    """A person's further jobs. Each becomes fresh when the one before it ends."""
    BULK = 20
    """Work that nobody is watching, such as a regrade."""


class Job(Base):
    """Work that is still to be done. The transaction that stores its outcome deletes it."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "priority", "in_line_since", "id"),
        Index(None, "subject_id", "kind"),
        # Partial, or SQLite would use it to find waiting jobs, and then sort them all.
        Index(None, "token", sqlite_where=_RUNNING, postgresql_where=_RUNNING),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject_id: Mapped[int]
    """The row that the kind of work is done on."""
    user_id: Mapped[int | None] = mapped_column(index=True)
    """Who is waiting for it."""
    priority: Mapped[int]
    queued_at: Mapped[datetime]
    in_line_since: Mapped[datetime]
    slow: Mapped[bool] = mapped_column(default=False)
    deaths: Mapped[int] = mapped_column(default=0)
    """How many workers were lost while they had it."""
    token: Mapped[str | None]
    """Set while it runs, and new for each attempt. Only its holder may store an outcome."""
    worker_name: Mapped[str | None]
    started_at: Mapped[datetime | None]
    lease_until: Mapped[datetime | None]

    @property
    def label(self) -> str:
        """Its name in logs. The id would mislead, as SQLite uses it again."""
        return f"{self.kind} {self.subject_id}"


class Heartbeat(Base):
    """A worker's latest sign of life."""

    __tablename__ = "heartbeats"

    worker_name: Mapped[str] = mapped_column(primary_key=True)
    host: Mapped[str]
    pid: Mapped[int]
    version: Mapped[str]
    started_at: Mapped[datetime]
    seen_at: Mapped[datetime]
    alive_until: Mapped[datetime]
    prepared_version_ids: Mapped[list[int]] = mapped_column(JSON)
    """The assignment versions that it has got ready ahead of need."""
    unprepared: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    """Why it could not get others ready, by the version's id."""
