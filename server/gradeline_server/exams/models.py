"""An assignment's exam settings, and when each student started."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, String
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


class ExamStart(Base):
    """The end is worked out on reading, so a new limit or accommodation applies at once."""

    __tablename__ = "exam_starts"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    started_at: Mapped[datetime]
    address: Mapped[str] = mapped_column(String(64))
    added_minutes: Mapped[int] = mapped_column(default=0)
    """What staff gave for this sitting alone."""
