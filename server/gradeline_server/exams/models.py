"""An assignment's exam settings, and when each student started."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Exam(Base):
    """An assignment has one only while some setting is on."""

    __tablename__ = "exams"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    address_ranges: Mapped[list[str]] = mapped_column(JSON)
    """With none, every address is allowed."""
    time_limit_minutes: Mapped[int | None]
    editor_only: Mapped[bool]
    no_paste: Mapped[bool]
    made_at: Mapped[datetime]


class ExamStart(Base):
    """The end is worked out on reading, so a new limit or accommodation applies at once."""

    __tablename__ = "exam_starts"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    started_at: Mapped[datetime]
    address: Mapped[str] = mapped_column(String(64))
    added_minutes: Mapped[int] = mapped_column(default=0)
    """What staff gave for this sitting alone."""


class CollectedDraft(Base):
    """What became of the draft that a student had when their time ran out."""

    __tablename__ = "collected_drafts"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    ended_at: Mapped[datetime]
    revision: Mapped[int]
    """The draft's."""
    files_digest: Mapped[str | None] = mapped_column(String(64))
    """If it was held back: its files, for `blobs.get_files`."""
    obstacle: Mapped[str] = mapped_column(Text)
    """Why it was held back."""
