"""Drafts, their trials, and saved chains."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..accounts.models import User
from ..database import Base

# An open page or a queued job may outlive its row, and must never meet another in its place.
IDS_ARE_NOT_REUSED = {"sqlite_autoincrement": True}


class Draft(Base):
    """Files that someone started from, and their changes. It may be invalid."""

    __tablename__ = "drafts"
    __table_args__ = IDS_ARE_NOT_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    assignment_id: Mapped[int | None] = mapped_column(ForeignKey("assignments.id"))
    """None for a new assignment, as is the next."""
    base_version_id: Mapped[int | None] = mapped_column(ForeignKey("assignment_versions.id"))
    base_digest: Mapped[str] = mapped_column(String(64))
    pins: Mapped[list[str]] = mapped_column(JSON)
    title: Mapped[str] = mapped_column(Text)
    revision: Mapped[int] = mapped_column(default=0)
    """Counts its changes."""
    changed_at: Mapped[datetime]

    author: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class DraftChange(Base):
    """Not a blob, as those are kept for ever and this changes with every pause in typing."""

    __tablename__ = "draft_changes"

    draft_id: Mapped[int] = mapped_column(ForeignKey("drafts.id"), primary_key=True)
    path: Mapped[str] = mapped_column(Text, primary_key=True)
    content: Mapped[bytes | None]
    """None if the file is deleted."""


class Trial(Base):
    """One grading with a draft. It is no submission, and has no part in any grade."""

    __tablename__ = "trials"
    __table_args__ = IDS_ARE_NOT_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    draft_id: Mapped[int] = mapped_column(ForeignKey("drafts.id"), index=True)
    revision: Mapped[int]
    """The draft's, when it was tried."""
    label: Mapped[str] = mapped_column(Text)
    folder_digest: Mapped[str] = mapped_column(String(64))
    pins: Mapped[list[str]] = mapped_column(JSON)
    upload_digest: Mapped[str | None] = mapped_column(String(64))
    """The files as they were sent, or None for the model solution."""
    created_at: Mapped[datetime]
    result_json: Mapped[str | None] = mapped_column(Text)


class SavedChain(Base):
    __tablename__ = "saved_chains"
    __table_args__ = IDS_ARE_NOT_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    name: Mapped[str] = mapped_column(Text)
    outline: Mapped[str] = mapped_column(Text)
    """The names of its steps."""
    files_digest: Mapped[str] = mapped_column(String(64))
    pins: Mapped[list[str]] = mapped_column(JSON)
