"""A regrade of a class, the new result for each submission, and what it would change."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, Enum, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..accounts.models import User
from ..assignments.models import AssignmentVersion
from ..database import Base


class State(StrEnum):
    PREVIEW = "preview"
    APPLIED = "applied"
    DISCARDED = "discarded"
    UNDONE = "undone"


class Regrade(Base):
    """An assignment has at most one in preview."""

    __tablename__ = "regrades"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("assignment_versions.id"))
    state: Mapped[State] = mapped_column(Enum(State, native_enum=False, length=20))
    note: Mapped[str] = mapped_column(Text)
    """Why it was started, if another feature started it."""
    starter_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    started_at: Mapped[datetime]
    submission_count: Mapped[int]
    compared_at: Mapped[datetime | None]
    """When its `Change` rows were worked out. None while submissions are being graded."""
    comparison_failure: Mapped[str | None] = mapped_column(Text)
    tests: Mapped[dict[str, list[int]]] = mapped_column(JSON)
    """By label: how many students would newly pass the test, and how many newly fail it."""
    decider_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Who brought it into its present state."""
    decided_at: Mapped[datetime | None]
    never_lowers: Mapped[bool] = mapped_column(default=False)

    version: Mapped[AssignmentVersion] = relationship(lazy="joined", innerjoin=True)
    starter: Mapped[User] = relationship(foreign_keys=[starter_id], lazy="joined", innerjoin=True)
    decider: Mapped[User | None] = relationship(foreign_keys=[decider_id], lazy="joined")


class Outcome(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    FAILED = "failed"
    APPLIED = "applied"
    KEPT = "kept"
    """The earlier result stayed, so as not to lower a score."""


class RegradeItem(Base):
    """One submission in a regrade. Its new result is stored like any, but is not current."""

    __tablename__ = "regrade_items"
    __table_args__ = (
        UniqueConstraint("regrade_id", "submission_id"),
        Index(None, "regrade_id", "outcome"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id"))
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    outcome: Mapped[Outcome] = mapped_column(Enum(Outcome, native_enum=False, length=20))
    new_result_id: Mapped[int | None] = mapped_column(ForeignKey("results.id"))
    failure: Mapped[str | None] = mapped_column(Text)
    """The message of a grader error, of which no result is kept."""
    old_result_id: Mapped[int | None] = mapped_column(ForeignKey("results.id"))
    """The result that applying replaced."""


class Change(Base):
    """A student whose grade, or whose verdict on a test, the regrade changes."""

    __tablename__ = "regrade_changes"

    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    before: Mapped[float | None]
    after: Mapped[float | None]
    max_before: Mapped[float]
    max_after: Mapped[float]
    gain: Mapped[float]
    """The change in the grade's share of its maximum, in points of the new maximum."""
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))
    """The one that counts afterwards."""
    remark: Mapped[str] = mapped_column(Text)
    lowers_others: Mapped[bool]
    """A grade in another assignment would fall, as late days are spent differently."""
    now_passed: Mapped[str] = mapped_column(Text)
    """Labels, as in `ResultFacts`."""
    now_failed: Mapped[str] = mapped_column(Text)

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
