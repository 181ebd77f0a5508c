"""The latest check of each version of an assignment."""

from datetime import datetime

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class VersionCheck(Base):
    __tablename__ = "version_checks"

    version_id: Mapped[int] = mapped_column(ForeignKey("assignment_versions.id"), primary_key=True)
    requested: Mapped[bool]
    """By a person, rather than by publishing."""
    progress_json: Mapped[str | None] = mapped_column(Text, deferred=True)
    """What the next job goes on from."""
    soundness_json: Mapped[str | None] = mapped_column(Text)
    """What the stages so far have found."""
    finished_at: Mapped[datetime | None]
    error: Mapped[str | None] = mapped_column(Text)
    """Why it could not finish."""
