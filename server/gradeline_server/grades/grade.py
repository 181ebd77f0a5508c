"""One student's grade in one assignment, and the arithmetic that makes it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from math import floor, fsum
from typing import NamedTuple

from .models import Ruling, RulingKind


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    """Nothing that can be graded came in time, so the score is 0."""
    EXCUSED = "excused"
    WITHHELD = "withheld"
    NOTHING = "nothing"
    WAITING = "waiting"
    RECEIVED = "received"
    """No step grades it, and no points are given yet."""
    REJECTED = "rejected"
    GRADER_ERROR = "grader_error"

    @property
    def label(self) -> str:
        return {
            Status.NOTHING: "Nothing submitted",
            Status.WAITING: "In the queue",
            Status.REJECTED: "Not usable",
        }.get(self, self.replace("_", " ").capitalize())


class Line(NamedTuple):
    """One term of a grade. The points of a grade's lines add up to its score."""

    label: str
    points: float
    is_bonus: bool = False


class Grade(NamedTuple):
    status: Status
    max_score: float
    score: float | None = None
    """None unless it is graded or missing."""
    lines: tuple[Line, ...] = ()
    provisional: bool = False
    """Manual points are still to come."""
    submission_id: int | None = None
    """The one that counts. None also while it is withheld."""
    overridden: bool = False
    note: str = ""
    """Why it is excused."""
    unreleased: bool = False
    """For staff: it holds something that the student can't see yet."""

    @property
    def withheld(self) -> bool:
        return self.status is Status.WITHHELD

    @property
    def excused(self) -> bool:
        return self.status is Status.EXCUSED

    @property
    def missing(self) -> bool:
        return self.status is Status.MISSING

    @property
    def remarks(self) -> list[str]:
        """What a reader should know beside the score."""
        facts = {
            "missing": self.missing,
            "provisional": self.provisional and self.score is not None,
            "overridden": self.overridden,
            "not released": self.unreleased,
        }
        return [remark for remark, holds in facts.items() if holds]


def rounded(points: float) -> float:
    """To two decimals, halves up. The inner rounding removes only the noise of binary floats."""
    return floor(round(points * 100, 6) + 0.5) / 100


def total_of(lines: Sequence[Line]) -> float:
    return fsum([line.points for line in lines])


def settled(
    earned: Sequence[Line], max_score: float, rulings: Mapping[RulingKind, Ruling]
) -> tuple[float, tuple[Line, ...]]:
    """The score, and `earned` with a line for each ruling and each limit that had a say."""
    lines = list(earned)
    if adjustment := rulings.get(RulingKind.ADJUSTMENT):
        label = f"Adjusted for this student: {adjustment.reason}"
        lines.append(Line(label, adjustment.points, adjustment.is_bonus))
    excess = fsum([line.points for line in lines if not line.is_bonus]) - max_score
    if excess > 0 and rounded(excess) > 0:
        lines.append(Line("Only bonuses pass the maximum", -excess))
    if (total := total_of(lines)) < 0 and rounded(total) < 0:
        lines.append(Line("A score is never below 0", -total))
        total = total_of(lines)
    if override := rulings.get(RulingKind.OVERRIDE):
        # The maximum may have been lowered since.
        score = override.points if override.is_bonus else min(override.points, max_score)
        label = f"Set by an instructor: {override.reason}"
        lines.append(Line(label, score - total))
        total = total_of(lines)
    return rounded(total), tuple(lines)
