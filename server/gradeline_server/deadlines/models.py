"""Exceptions to an assignment's times and attempts."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Override(Base):
    """Other times or attempts for one section or one student. What is None is not overridden."""

    __tablename__ = "deadline_overrides"
    __table_args__ = (
        UniqueConstraint("assignment_id", "section_id"),
        UniqueConstraint("assignment_id", "user_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    section_id: Mapped[int | None] = mapped_column(ForeignKey("sections.id", ondelete="CASCADE"))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]
    attempts: Mapped[int | None]
    extends: Mapped[bool] = mapped_column(default=False)
    """It took nothing away when it was set, and so it never will."""


class Accommodation(Base):
    """What one student gets in every assignment of a course. It outlasts their being dropped."""

    __tablename__ = "accommodations"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    time_percent: Mapped[int]
    days: Mapped[int]
    attempts: Mapped[int]
    late_days: Mapped[int]
