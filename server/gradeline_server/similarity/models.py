"""An assignment's latest comparison. The next one replaces it whole."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class SimilarityRun(Base):
    __tablename__ = "similarity_runs"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    earlier_ids: Mapped[list[int]] = mapped_column(JSON)
    """The other terms' assignments that were last asked for."""
    error: Mapped[str | None] = mapped_column(Text)
    """Why the last try failed. What the one before it found stays."""
    compared_at: Mapped[datetime | None]
    """When the submissions were chosen."""
    submissions: Mapped[int] = mapped_column(default=0)
    earlier_submissions: Mapped[int] = mapped_column(default=0)


class ComparedSubmission(Base):
    __tablename__ = "compared_submissions"
    __table_args__ = (Index(None, "assignment_id", "cluster"),)

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    """The run's. The submission may be an earlier term's."""
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    cluster: Mapped[int | None]
    note: Mapped[str | None] = mapped_column(Text)
    """Why it was not compared in full."""


class SimilarPair(Base):
    __tablename__ = "similar_pairs"
    __table_args__ = (Index(None, "assignment_id", "rank"),)

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    a_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    b_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    """Only this one can be an earlier term's."""
    rank: Mapped[int]
    similarity: Mapped[float]
    passages: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
