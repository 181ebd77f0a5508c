"""What students have typed in the editor. It is in no blob, as those are kept for ever."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class CodeDraft(Base):
    """One person's files for one assignment. Teammates each have their own."""

    __tablename__ = "code_drafts"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    texts: Mapped[dict[str, str]] = mapped_column(JSON)
    """By path."""
    stored: Mapped[dict[str, str]] = mapped_column(JSON)
    """The blobs of the files that can't be edited, such as pictures, by path."""
    revision: Mapped[int]
    writer: Mapped[str] = mapped_column(String(40))
    """The open page that saved it last."""
    sequence: Mapped[int]
    """That page's count of its saves."""
    saved_at: Mapped[datetime]


class KeptDraft(Base):
    """A draft that was replaced, or typing that could not become the draft."""

    __tablename__ = "kept_drafts"
    __table_args__ = (Index(None, "assignment_id", "user_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    texts: Mapped[dict[str, str]] = mapped_column(JSON)
    stored: Mapped[dict[str, str]] = mapped_column(JSON)
    reason: Mapped[str] = mapped_column(Text)
    saved_at: Mapped[datetime]
