"""Downloads that were uploaded, and each student's work in them."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, String, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..assignments.models import Assignment
from ..database import Base


class LmsImport(Base):
    __tablename__ = "lms_imports"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    lms: Mapped[str] = mapped_column(String(20))
    created_at: Mapped[datetime]
    left_out: Mapped[list[list[str]]] = mapped_column(JSON)
    """Each entry that is in no one's work, with the reason."""
    gradebook_digest: Mapped[str | None] = mapped_column(String(64))
    """The LMS's gradebook, for `blobs.get_named`."""

    assignment: Mapped[Assignment] = relationship(lazy="joined", innerjoin=True)


class ImportedWork(Base):
    __tablename__ = "imported_works"

    id: Mapped[int] = mapped_column(primary_key=True)
    import_id: Mapped[int] = mapped_column(ForeignKey("lms_imports.id"), index=True)
    name: Mapped[str] = mapped_column(Text)
    lms_id: Mapped[str] = mapped_column(Text)
    email: Mapped[str] = mapped_column(Text)
    """These three are as the download has them."""
    clues: Mapped[dict[str, str]] = mapped_column(JSON)
    """The name, username, address and student ID that the download and the gradebook give."""
    late: Mapped[bool]
    reply_paths: Mapped[list[str]] = mapped_column(JSON)
    problem: Mapped[str] = mapped_column(Text)
    """Why it would be refused as an upload. If it has files, it can be handed in to be mended."""
    upload_digest: Mapped[str | None] = mapped_column(String(64))
    files_digest: Mapped[str | None] = mapped_column(String(64))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))
    """These two are set once it is handed in."""
