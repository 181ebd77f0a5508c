"""Mended copies, and their results. `Sheet.mend_id` names the one that is in use."""

from datetime import datetime

from sqlalchemy import ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Mend(Base):
    """Its files never change: mending further makes another."""

    __tablename__ = "mends"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    files_digest: Mapped[str] = mapped_column(String(64))
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    made_at: Mapped[datetime]
    deduction: Mapped[float] = mapped_column(default=0)
    """Not negative."""
    reason: Mapped[str] = mapped_column(Text, default="")


class MendResult(Base):
    """The copy, graded by the version that gave one of the original's results.

    So whatever makes another result current, a regrade or its undoing, switches both at once.
    """

    __tablename__ = "mend_results"

    mend_id: Mapped[int] = mapped_column(ForeignKey("mends.id"), primary_key=True)
    result_id: Mapped[int] = mapped_column(ForeignKey("results.id"), primary_key=True)
    status: Mapped[str]
    score: Mapped[float | None]
    score_visibility: Mapped[str]
    body_digest: Mapped[str] = mapped_column(String(64))
