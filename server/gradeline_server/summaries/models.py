"""Who wants a course's summaries, and which they have had."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Subscription(Base):
    __tablename__ = "summary_subscriptions"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    since: Mapped[datetime]
    """Deadlines before this get no mail."""


class SentSummary(Base):
    """The latest for one assignment and instructor. Only a deadline after it calls for another."""

    __tablename__ = "sent_summaries"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    sent_at: Mapped[datetime]
