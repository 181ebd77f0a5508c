"""Assignments, and the immutable versions of their files."""

from datetime import datetime
from functools import lru_cache

from sqlalchemy import ForeignKey, String, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..courses.models import Course
from ..database import Base
from ..deadlines.policy import Policy

_read_policy = lru_cache(maxsize=256)(Policy.model_validate_json)


class AssignmentVersion(Base):
    """One upload of an assignment's folder, with what lists show of it."""

    __tablename__ = "assignment_versions"
    __table_args__ = (UniqueConstraint("assignment_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    number: Mapped[int]
    files_digest: Mapped[str] = mapped_column(String(64))
    title: Mapped[str] = mapped_column(Text)
    max_score: Mapped[float]
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[datetime]


class Assignment(Base):
    __tablename__ = "assignments"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    current_version_id: Mapped[int | None] = mapped_column(
        ForeignKey("assignment_versions.id", use_alter=True, name="fk_assignments_current_version")
    )
    """None only inside the transaction that makes the first version."""
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]
    """These three are the class's. A student's come from `deadlines.schedules`."""
    policy_json: Mapped[str | None] = mapped_column(Text)
    released: Mapped[bool] = mapped_column(default=False)
    """Staff have opened the `after-due` steps and withheld scores by hand."""
    on_demand: Mapped[bool] = mapped_column(default=False)
    """Workers install nothing for it until someone has submitted to it."""

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)
    current_version: Mapped[AssignmentVersion] = relationship(
        foreign_keys=[current_version_id], lazy="joined", post_update=True
    )

    @property
    def policy(self) -> Policy:
        return _read_policy(self.policy_json or "{}")
