"""Registered LMSs, their courses and people, and the outbox of grades."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Enum, ForeignKey, String, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Course, Role
from ..database import Base


class Platform(Base):
    """An LMS that an administrator registered."""

    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str] = mapped_column(String(100))
    issuer: Mapped[str] = mapped_column(String(255))
    client_id: Mapped[str] = mapped_column(String(255))
    login_url: Mapped[str] = mapped_column(Text)
    token_url: Mapped[str] = mapped_column(Text)
    key_set_url: Mapped[str] = mapped_column(Text)
    audience: Mapped[str] = mapped_column(Text, default="")
    """Of requests for access tokens. Empty means `token_url`."""
    is_on: Mapped[bool] = mapped_column(default=True)


class Ticket(Base):
    """A secret that lasts a short time, and what its holder may go on with."""

    __tablename__ = "lti_tickets"

    secret_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    facts: Mapped[dict[str, Any]] = mapped_column(JSON)
    expires_at: Mapped[datetime] = mapped_column(index=True)


class Person(Base):
    """Who a user is to one platform."""

    __tablename__ = "lti_people"
    __table_args__ = (UniqueConstraint("user_id", "platform_id"),)

    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(String(255), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))


class Context(Base):
    """A course in an LMS, linked to one here."""

    __tablename__ = "lti_contexts"
    __table_args__ = (
        UniqueConstraint("platform_id", "deployment_id", "lms_id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id"))
    deployment_id: Mapped[str] = mapped_column(String(255))
    lms_id: Mapped[str] = mapped_column(String(255))
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    title: Mapped[str] = mapped_column(String(200))
    roster_url: Mapped[str] = mapped_column(Text, default="")
    columns_url: Mapped[str] = mapped_column(Text, default="")
    sync_at: Mapped[datetime]
    """When it is next read from the LMS."""
    synced_at: Mapped[datetime | None]
    sync_error: Mapped[str] = mapped_column(Text, default="")

    platform: Mapped[Platform] = relationship(lazy="joined", innerjoin=True)
    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)


class Enrolment(Base):
    """Someone whom the LMS last said to be in its course."""

    __tablename__ = "lti_enrolments"

    context_id: Mapped[int] = mapped_column(ForeignKey("lti_contexts.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(String(255), primary_key=True)
    role: Mapped[Role] = mapped_column(Enum(Role, native_enum=False, length=20))
    name: Mapped[str] = mapped_column(String(200))
    address: Mapped[str] = mapped_column(String(254))
    lookalike_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """An account that may be theirs. It is set only while they have none."""

    lookalike: Mapped[User | None] = relationship(lazy="raise")


class GradeColumn(Base):
    """A column of the LMS's gradebook, which LTI calls a line item."""

    __tablename__ = "lti_columns"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    context_id: Mapped[int] = mapped_column(ForeignKey("lti_contexts.id"), index=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    url: Mapped[str] = mapped_column(Text)
    stamp: Mapped[str] = mapped_column(Text, default="")
    """Of the grades, when they were last compared with the outbox."""
    leased_until: Mapped[datetime | None]
    """One process at a time sends a column's scores, which keeps them in order."""

    context: Mapped[Context] = relationship(lazy="joined", innerjoin=True)
    assignment: Mapped[Assignment] = relationship(lazy="joined", innerjoin=True)


class Score(Base):
    """What one cell of the LMS's gradebook should hold. Waiting while it has a `next_try_at`."""

    __tablename__ = "lti_scores"

    column_id: Mapped[int] = mapped_column(ForeignKey("lti_columns.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(String(255), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    points: Mapped[float | None]
    """None empties the cell."""
    max_points: Mapped[float | None]
    next_try_at: Mapped[datetime | None] = mapped_column(index=True)
    tries: Mapped[int] = mapped_column(default=0)
    tried_at: Mapped[datetime | None]
    """The timestamp that the last try carried."""
    error: Mapped[str] = mapped_column(Text, default="")

    column: Mapped[GradeColumn] = relationship(lazy="raise")
    user: Mapped[User] = relationship(lazy="raise")
