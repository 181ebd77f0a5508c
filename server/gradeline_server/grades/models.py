"""What instructors decide about grades: rulings on one student, and how a course adds up."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Enum, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class RulingKind(StrEnum):
    ADJUSTMENT = "adjustment"
    """Points added for one student, and not for their team."""
    OVERRIDE = "override"
    """A score that takes the place of all arithmetic."""
    EXCUSE = "excuse"


class Ruling(Base):
    """An instructor's decision on one student's grade. The audit log keeps earlier ones."""

    __tablename__ = "rulings"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    kind: Mapped[RulingKind] = mapped_column(
        Enum(RulingKind, native_enum=False, length=20), primary_key=True
    )
    points: Mapped[float]
    is_bonus: Mapped[bool]
    """It may take the score past the maximum."""
    reason: Mapped[str] = mapped_column(Text)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    made_at: Mapped[datetime]


class StoredScheme(Base):
    """A course's `Scheme`, which is always read and written whole."""

    __tablename__ = "grade_schemes"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    scheme: Mapped[dict[str, Any]] = mapped_column(JSON)
