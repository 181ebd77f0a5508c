"""Rosters that await confirmation, and the accounts that rosters made."""

from datetime import datetime

from sqlalchemy import ForeignKey, Text, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..courses.models import Course
from ..database import Base


class PendingRoster(Base):
    __tablename__ = "pending_rosters"
    # An old preview's address must never come to mean another roster.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    roster_json: Mapped[str] = mapped_column(Text)
    created_at: Mapped[datetime]

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)


class RosterAccount(Base):
    """An account that a course's roster made. Its instructors may invite these, and no others."""

    __tablename__ = "roster_accounts"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    maker_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    is_proven: Mapped[bool] = mapped_column(default=False, server_default=false())
    """The school's sign-in, or an administrator, has said that the username is its holder's."""
