"""Rubrics, and the sheet of marks that staff keep on a submission."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Enum, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ..database import Base


class MarkingSettings(Base):
    """Exists once the assignment's rubric.toml has been taken in."""

    __tablename__ = "marking_settings"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    blind: Mapped[bool] = mapped_column(default=False)
    rubric_file: Mapped[dict[str, Any]] = mapped_column(JSON)
    """The last rubric.toml that was taken in, to tell what the next one changes."""


class Category(Base):
    __tablename__ = "rubric_categories"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    title: Mapped[str] = mapped_column(Text)
    cap: Mapped[float | None]
    """The most that its deductions cost together."""
    title_in_file: Mapped[str | None] = mapped_column(Text)
    revision: Mapped[int] = mapped_column(default=1)


class Item(Base):
    __tablename__ = "rubric_items"

    id: Mapped[int] = mapped_column(primary_key=True)
    category_id: Mapped[int] = mapped_column(ForeignKey("rubric_categories.id"), index=True)
    title: Mapped[str] = mapped_column(Text)
    points: Mapped[float]
    description: Mapped[str] = mapped_column(Text, default="")
    title_in_file: Mapped[str | None] = mapped_column(Text)
    revision: Mapped[int] = mapped_column(default=1)


class Sheet(Base):
    """The grading by hand of one submission.

    A released sheet is finished, and a finished one has no mark that is set aside.
    """

    __tablename__ = "sheets"
    __table_args__ = (Index(None, "assignment_id", "mend_id"),)

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    team_id: Mapped[int] = mapped_column(ForeignKey("teams.id"), index=True)
    revision: Mapped[int] = mapped_column(default=0)
    """Rises with each change to its marks."""
    changed_at: Mapped[datetime | None]
    """When a person last changed its marks, or first finished it."""
    caught_up_to: Mapped[datetime | None]
    """Changes to the team's other sheets up to this time have been looked at here."""
    finished_at: Mapped[datetime | None]
    finisher_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    released_at: Mapped[datetime | None]
    seen_files: Mapped[list[str]] = mapped_column(JSON, default=list)
    waived_result_id: Mapped[int | None] = mapped_column(ForeignKey("results.id"))
    waived_points: Mapped[float] = mapped_column(default=0)
    """What its waivers give back in that result, kept so that lists needn't load it."""
    mend_id: Mapped[int | None] = mapped_column(ForeignKey("mends.id"))
    """The mended copy that is in use."""


class Kind(StrEnum):
    COMMENT = "comment"
    SUGGESTION = "suggestion"
    DEDUCTION = "deduction"
    CREDIT = "credit"
    ITEM = "item"
    WAIVER = "waiver"


class Mark(Base):
    """One thing that staff said of a submission. Its row is never deleted, so its id lasts."""

    __tablename__ = "marks"
    __table_args__ = (Index(None, "assignment_id", "kind"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("sheets.submission_id"), index=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    kind: Mapped[Kind] = mapped_column(Enum(Kind, native_enum=False, length=20))
    text: Mapped[str] = mapped_column(Text, default="")
    replacement: Mapped[str] = mapped_column(Text, default="")
    """The code that a suggestion proposes."""
    points: Mapped[float] = mapped_column(default=0)
    """Negative for a deduction. A rubric item's are in the item."""
    item_id: Mapped[int | None] = mapped_column(ForeignKey("rubric_items.id"), index=True)
    category_id: Mapped[int | None] = mapped_column(ForeignKey("rubric_categories.id"), index=True)
    finding: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))
    """The `use`, `rule` and `message` of the finding that a waiver is for."""

    file: Mapped[str] = mapped_column(Text, default="")
    """Empty for the whole submission."""
    first_line: Mapped[int | None]
    last_line: Mapped[int | None]
    page: Mapped[int | None]
    x_percent: Mapped[float | None]
    y_percent: Mapped[float | None]

    origin_id: Mapped[int | None] = mapped_column(ForeignKey("marks.id"))
    """The first mark of which this is a copy, on another of the team's submissions."""
    carried_from: Mapped[int | None]
    """The number of the submission that it came from."""
    set_aside: Mapped[bool] = mapped_column(default=False)
    """Its code changed. It costs nothing until someone keeps it."""
    old_code: Mapped[str] = mapped_column(Text, default="")

    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    """Who last changed it."""
    changed_at: Mapped[datetime]
    deleted: Mapped[bool] = mapped_column(default=False)
    revision: Mapped[int] = mapped_column(default=1)


class Release(Base):
    """That a student may see what staff decided by hand. Each sheet is also released by itself."""

    __tablename__ = "releases"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    released_at: Mapped[datetime | None]
    """None once it is withdrawn."""
    mailed_about: Mapped[list[int]] = mapped_column(JSON)
    """The sheets that they have had a mail about; 0 stands for a grade without one."""


class Allotment(Base):
    """Who is to grade a student's work."""

    __tablename__ = "allotments"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    student_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    marker_id: Mapped[int] = mapped_column(ForeignKey("users.id"))


class Presence(Base):
    """That one of the staff has a submission open."""

    __tablename__ = "presences"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    seen_at: Mapped[datetime]


class Rendering(Base):
    """A submission's PDFs and images, drawn as pictures of pages."""

    __tablename__ = "renderings"
    __table_args__ = (UniqueConstraint("submission_id", "blind"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    blind: Mapped[bool]
    documents: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    """None until a worker has drawn them."""
