"""How an assignment's teams are made. The teams themselves are in `submissions.models`."""

from enum import StrEnum

from sqlalchemy import Enum, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class Forming(StrEnum):
    STAFF = "staff"
    STUDENTS = "students"


class TeamRule(Base):
    """Without one, everyone works alone."""

    __tablename__ = "team_rules"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    formed_by: Mapped[Forming] = mapped_column(Enum(Forming, native_enum=False, length=20))
    max_size: Mapped[int]


class TeamInvitation(Base):
    """To the sender's team, for as long as the sender stays in it."""

    __tablename__ = "team_invitations"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    invited_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    sender_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)


class SoloSubmission(Base):
    """A submission that someone had made alone before they joined a team. It leaves with them."""

    __tablename__ = "solo_submissions"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))


class FormerTeammate(Base):
    """Someone whom a student has parted from. Their name may still stand in the student's work."""

    __tablename__ = "former_teammates"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    mate_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)


class OpenedDraft(Base):
    """That a student has taken a copy of a teammate's draft."""

    __tablename__ = "opened_drafts"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    reader_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
