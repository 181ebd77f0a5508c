"""Users, their secrets, and failed attempts to sign in."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, String, false
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str] = mapped_column(String(100), unique=True)
    """In lower case."""
    name: Mapped[str] = mapped_column(String(200))
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    may_create_courses: Mapped[bool] = mapped_column(default=False)
    email: Mapped[str | None] = mapped_column(String(254), unique=True)
    """In lower case."""
    email_is_verified: Mapped[bool] = mapped_column(default=False)
    must_change_password: Mapped[bool] = mapped_column(default=False)
    has_signed_in: Mapped[bool] = mapped_column(default=False)
    is_suspended: Mapped[bool] = mapped_column(default=False, server_default=false())

    @property
    def is_unclaimed(self) -> bool:
        """Made by staff, and not yet open to anyone."""
        return self.password_hash is None and not self.has_signed_in


class Purpose(StrEnum):
    INVITATION = "invitation"
    RESET = "reset"
    ADDRESS = "address"
    REGISTRATION = "registration"
    MEMBERSHIP = "membership"


class Link(Base):
    """A secret link, which is deleted when it is used."""

    __tablename__ = "links"

    secret_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    purpose: Mapped[str] = mapped_column(String(20))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    address: Mapped[str | None] = mapped_column(String(254))
    """Where it was mailed. None if staff handed it out."""
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"))
    """Whose held membership it opens."""
    expires_at: Mapped[datetime] = mapped_column(index=True)


class SignIn(Base):
    """A browser that is signed in. Deleting the row signs it out."""

    __tablename__ = "sign_ins"

    secret_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    expires_at: Mapped[datetime] = mapped_column(index=True)
    course_limit: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    """The only courses that it opens, if it came from an LMS."""


class ApiToken(Base):
    __tablename__ = "api_tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    secret_hash: Mapped[str] = mapped_column(String(64), unique=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str] = mapped_column(String(100))
    created_at: Mapped[datetime]
    course_limit: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    """That of the sign-in which made it."""


class SignInFailure(Base):
    """A wrong password, counted against one of the throttle's buckets."""

    __tablename__ = "sign_in_failures"
    __table_args__ = (Index("ix_sign_in_failures_bucket_at", "bucket", "at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    bucket: Mapped[str] = mapped_column(String(64))
    at: Mapped[datetime] = mapped_column(index=True)
