"""What a student sent in time, and was told to send again."""

from datetime import datetime

from sqlalchemy import ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class RefusedUpload(Base):
    """It is no submission, and bears on nothing, until staff take it in."""

    __tablename__ = "refused_uploads"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    sent_at: Mapped[datetime]
    reason: Mapped[str] = mapped_column(Text)
    upload_digest: Mapped[str] = mapped_column(String(64))
    files_digest: Mapped[str] = mapped_column(String(64))
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))
    """The submission that staff have made of it."""
