"""Courses, and the role that each member has in one."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Enum, ForeignKey, String, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..accounts.models import User
from ..database import Base


class Role(StrEnum):
    STUDENT = "student"
    TA = "ta"
    INSTRUCTOR = "instructor"

    @property
    def label(self) -> str:
        return "TA" if self is Role.TA else self.capitalize()

    @property
    def is_staff(self) -> bool:
        return self is not Role.STUDENT


class Joining(StrEnum):
    ROSTER = "roster"
    CODE = "code"
    OPEN = "open"

    @property
    def label(self) -> str:
        return {
            Joining.ROSTER: "Only those whom an instructor adds",
            Joining.CODE: "Also anyone with the course's code",
            Joining.OPEN: "Anyone with an account",
        }[self]


class Course(Base):
    __tablename__ = "courses"

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str] = mapped_column(String(200))
    time_zone: Mapped[str] = mapped_column(String(64), default="UTC")
    """An IANA name."""
    joining: Mapped[Joining] = mapped_column(
        Enum(Joining, native_enum=False, length=20), default=Joining.ROSTER
    )
    join_code: Mapped[str | None] = mapped_column(String(20), unique=True)
    archived: Mapped[bool] = mapped_column(default=False)
    """It can be read, and not changed."""
    deleted_at: Mapped[datetime | None]
    late_days: Mapped[int] = mapped_column(default=0, server_default="0")
    """Each student's budget for the term."""


class Member(Base):
    __tablename__ = "members"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    role: Mapped[Role] = mapped_column(Enum(Role, native_enum=False, length=20))
    student_id: Mapped[str | None] = mapped_column(String(100))
    """The institution's, as the course's roster gave it."""
    is_held: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It gives no rights yet, as the account may not be the person's whom staff meant."""
    held_address: Mapped[str | None] = mapped_column(String(254))
    """The address that the roster gave for that person."""

    course: Mapped[Course] = relationship(lazy="raise")
    user: Mapped[User] = relationship(lazy="raise")


class Section(Base):
    __tablename__ = "sections"
    __table_args__ = (UniqueConstraint("course_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    name: Mapped[str] = mapped_column(String(200))


class SectionMember(Base):
    __tablename__ = "section_members"

    section_id: Mapped[int] = mapped_column(ForeignKey("sections.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
