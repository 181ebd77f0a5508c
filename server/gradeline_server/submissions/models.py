"""Teams, their submissions, and the results of grading them."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..database import Base


class Team(Base):
    """The people who share submissions to one assignment; usually one person."""

    __tablename__ = "teams"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)


class TeamMember(Base):
    __tablename__ = "team_members"
    __table_args__ = (Index(None, "user_id", "team_id", "assignment_id"),)

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    team_id: Mapped[int] = mapped_column(ForeignKey("teams.id"), index=True)


class TeamStamp(Base):
    """Triggers draw a new one whenever any of the team's submissions is added, changed or moved."""

    __tablename__ = "team_stamps"

    team_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    stamp: Mapped[int] = mapped_column(BigInteger)
    """Random, so that none comes back after a write is undone, or when an id is used again."""
    latest_at: Mapped[datetime | None]
    """When its latest submission arrived."""


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("team_id", "number"),
        Index(None, "assignment_id", "id"),
        Index(None, "assignment_id", "graded_version_id"),
        # It holds all that a team's attempts need of this table.
        Index(
            "ix_submissions_stamp",
            *("team_id", "submitted_at", "number", "current_result_id"),
            *("chosen_at", "no_credit", "entered_by_id", "id"),
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    team_id: Mapped[int] = mapped_column(ForeignKey("teams.id"))
    submitter_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    number: Mapped[int]
    """1 for the team's first."""
    submitted_at: Mapped[datetime]
    """When the request had arrived in full."""
    upload_digest: Mapped[str] = mapped_column(String(64))
    """The files as they were sent, for `blobs.get_named`."""
    files_digest: Mapped[str] = mapped_column(String(64))
    """The files as they are graded, for `blobs.get_files`."""
    current_result_id: Mapped[int | None] = mapped_column(ForeignKey("results.id", use_alter=True))
    graded_version_id: Mapped[int | None] = mapped_column(ForeignKey("assignment_versions.id"))
    """The current result's version, repeated here so that an index finds outdated results."""
    no_credit: Mapped[bool] = mapped_column(default=False, server_default="0")
    """Sent after the close, only for its feedback. It never counts, whatever changes later."""
    entered_by_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """The member of staff who sent it on the submitter's behalf."""
    chosen_at: Mapped[datetime | None]
    """When it was picked as the one to count. The team's latest pick stands."""

    current_result: Mapped["StoredResult | None"] = relationship(
        foreign_keys=[current_result_id], lazy="joined", viewonly=True
    )


class StoredResult(Base):
    """What lists need of one grading. It never changes; `load_result` gives the whole."""

    __tablename__ = "results"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("assignment_versions.id"))
    status: Mapped[str] = mapped_column(index=True)
    score: Mapped[float | None]
    """Unfiltered, as are the factors."""
    max_score: Mapped[float]
    provisional: Mapped[bool]
    factors: Mapped[dict[str, float]] = mapped_column(JSON)
    score_visibility: Mapped[str]
    queued_at: Mapped[datetime]
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime] = mapped_column(index=True)
    worker_name: Mapped[str]
    body_digest: Mapped[str] = mapped_column(String(64))
