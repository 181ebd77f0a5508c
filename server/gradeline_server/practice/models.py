"""Practice runs and model runs. No grade reads these tables, and old rows are deleted."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base

# An open page or a queued job may outlive its row, and must never meet another in its place.
IDS_ARE_NOT_REUSED = {"sqlite_autoincrement": True}


class PracticeRun(Base):
    __tablename__ = "practice_runs"
    __table_args__ = (Index(None, "user_id", "assignment_id"), IDS_ARE_NOT_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(index=True)
    finished: Mapped[bool] = mapped_column(default=False)
    zipped_files: Mapped[bytes | None] = mapped_column(deferred=True)
    """Until it has finished."""
    result_json: Mapped[str | None] = mapped_column(Text, deferred=True)
    """Unfiltered."""


class ModelRun(Base):
    __tablename__ = "model_runs"
    __table_args__ = (Index(None, "user_id", "assignment_id"), IDS_ARE_NOT_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime] = mapped_column(index=True)
    finished: Mapped[bool] = mapped_column(default=False)
    input: Mapped[str] = mapped_column(Text)
    arguments: Mapped[str] = mapped_column(Text)
    output: Mapped[str] = mapped_column(Text, default="")
    remark: Mapped[str] = mapped_column(Text, default="")
    """Why the output is cut short or missing."""
    fault: Mapped[str] = mapped_column(Text, default="")
    """For staff alone."""
