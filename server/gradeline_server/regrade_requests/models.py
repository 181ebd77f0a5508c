"""When an assignment takes regrade requests, and the requests."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Enum, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..accounts.models import User
from ..database import Base
from ..submissions.models import Submission


class Window(Base):
    """Without one, an assignment takes no requests. It has at least one of the two ends."""

    __tablename__ = "request_windows"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    closes_at: Mapped[datetime | None]
    days_after_release: Mapped[int | None]


class State(StrEnum):
    OPEN = "open"
    GRANTED = "granted"
    DECLINED = "declined"


class RegradeRequest(Base):
    """It belongs to a submission, and so to all of its team."""

    __tablename__ = "regrade_requests"
    __table_args__ = (
        UniqueConstraint("submission_id", "item_key"),
        Index(None, "assignment_id", "state", "id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    item_key: Mapped[str] = mapped_column(Text)
    item_label: Mapped[str] = mapped_column(Text)
    """As the student read it then."""
    text: Mapped[str] = mapped_column(Text)
    asker_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    asked_at: Mapped[datetime]
    state: Mapped[State] = mapped_column(Enum(State, native_enum=False, length=20))
    answer: Mapped[str] = mapped_column(Text, default="")
    answerer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    answered_at: Mapped[datetime | None]

    submission: Mapped[Submission] = relationship(lazy="joined", innerjoin=True, viewonly=True)
    asker: Mapped[User] = relationship(
        foreign_keys=[asker_id], lazy="joined", innerjoin=True, viewonly=True
    )
    answerer: Mapped[User | None] = relationship(
        foreign_keys=[answerer_id], lazy="joined", viewonly=True
    )
