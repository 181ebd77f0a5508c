"""An assignment's latest audit. The next one replaces it whole."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Phase(StrEnum):
    """In order. The pieces of one may run side by side, and the next begins when all are done."""

    CHOOSE = "choose"
    SURVEY = "survey"
    PLAN = "plan"
    CROSS = "cross"
    CONCLUDE = "conclude"
    PORTRAY = "portray"


class ClassAudit(Base):
    __tablename__ = "class_audits"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("assignment_versions.id"))
    amended_version_id: Mapped[int] = mapped_column(ForeignKey("assignment_versions.id"))
    """That version, or the latest that differs from it only by tests that this audit found."""
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    phase: Mapped[str]
    summary: Mapped[dict[str, Any]] = mapped_column(JSON)
    """A `Summary`, which each phase adds to."""
    error: Mapped[str | None] = mapped_column(Text)


class AuditPiece(Base):
    """One job's work, and then its outcome. Pieces go when the audit ends."""

    __tablename__ = "audit_pieces"
    __table_args__ = (Index(None, "assignment_id", "phase", "done"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    phase: Mapped[str]
    order: Mapped[dict[str, Any]] = mapped_column(JSON)
    done: Mapped[bool] = mapped_column(default=False)
    outcome: Mapped[Any] = mapped_column(JSON, nullable=True)


class AuditSubject(Base):
    """The code of a submission that passes, ready for trials. These too go when the audit ends."""

    __tablename__ = "audit_subjects"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    subject_json: Mapped[str] = mapped_column(Text)


class AuditFinding(Base):
    """A student's valid test, which some code fails that passes every reference test."""

    __tablename__ = "audit_findings"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    """The one that the test is from."""
    candidate: Mapped[dict[str, str]] = mapped_column(JSON)
    caught_ids: Mapped[list[int]] = mapped_column(JSON)
    added: Mapped[bool] = mapped_column(default=False)
