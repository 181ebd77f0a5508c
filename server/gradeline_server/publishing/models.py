"""The names by which scripts know assignments."""

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class AssignmentName(Base):
    """Unlike an id, it is known before the first publishing, and lasts into the next term."""

    __tablename__ = "assignment_names"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    name: Mapped[str] = mapped_column(String(100), primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), unique=True)
