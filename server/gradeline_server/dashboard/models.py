"""The few facts about each result that lists and charts need, so that none loads it whole."""

from sqlalchemy import ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base
from ..submissions.models import Submission

Index(None, Submission.assignment_id, Submission.submitted_at, Submission.team_id)


class Label(Base):
    """The name of a test, a compile error or a finding, stored once for an assignment."""

    __tablename__ = "labels"
    __table_args__ = (UniqueConstraint("assignment_id", "text"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    text: Mapped[str] = mapped_column(Text)


class ResultFacts(Base):
    """Unfiltered, so for staff alone. Each text is a set of labels: sorted ids, such as `3 7 9`."""

    __tablename__ = "result_facts"

    result_id: Mapped[int] = mapped_column(ForeignKey("results.id"), primary_key=True)
    share: Mapped[float | None]
    """The score, as a share of what the steps can give. None if there is no such score."""
    passed: Mapped[str] = mapped_column(Text)
    """Here and in `failed`, the student's own tests are left out."""
    failed: Mapped[str] = mapped_column(Text)
    compile_errors: Mapped[str] = mapped_column(Text)
    findings: Mapped[str] = mapped_column(Text)
