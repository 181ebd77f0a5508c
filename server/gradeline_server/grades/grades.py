"""The grade: the submission that counts, its manual points, and an instructor's rulings."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..deadlines.counting import Counted, counted
from ..deadlines.counting import Line as PriceLine
from ..marking.release import released_to
from ..marking.totals import Line as ManualLine
from ..marking.totals import ManualTotal, totals_of
from .grade import Grade, Line, Status, settled
from .models import Ruling, RulingKind
from .rulings import rulings_of

__all__ = ["Grade", "Status", "Substitute", "grades_from", "grades_of"]

Key = tuple[int, int]
"""An assignment's id, and a user's."""

EXTRA_CREDIT = "Extra credit"
NO_MANUAL_POINTS = ManualTotal()
NO_RULINGS: Mapping[RulingKind, Ruling] = {}


class Substitute(NamedTuple):
    """A result that stands in for its submission's current one."""

    result_id: int
    score: float | None
    max_score: float
    provisional: bool


def grades_of(
    session: Session,
    assignments: Collection[Assignment],
    user_ids: Collection[int],
    now: datetime,
    *,
    staff: bool,
) -> Mapping[Key, Grade]:
    """For every pair. Unless for `staff`, nothing unreleased or withheld is in it."""
    standings = counted(session, assignments, user_ids, now, staff=staff)
    return grades_from(session, assignments, standings, staff=staff)


def grades_from(
    session: Session,
    assignments: Collection[Assignment],
    standings: Mapping[Key, Counted],
    *,
    staff: bool,
    substitutes: Mapping[int, Substitute] | None = None,
) -> Mapping[Key, Grade]:
    """As `grades_of`, for a caller that needs what `counted` gave, too."""
    maxima = {each.id: each.current_version.max_score for each in assignments}
    scored = {it.attempt.id for it in standings.values() if it.attempt and it.score is not None}
    others = (
        {id: substitutes[id].result_id for id in scored & substitutes.keys()} if substitutes else {}
    )
    manual = totals_of(session, scored, others)
    rulings = rulings_of(session, maxima, {user_id for _, user_id in standings})
    released = released_to(session, maxima, {user_id for _, user_id in rulings})
    return {
        key: grade_from(
            standing,
            manual.get(standing.submission_id or 0, NO_MANUAL_POINTS),
            rulings.get(key, NO_RULINGS),
            maxima[key[0]],
            released=key in released,
            staff=staff,
        )
        for key, standing in standings.items()
    }


def grade_from(
    standing: Counted,
    manual: ManualTotal,
    rulings: Mapping[RulingKind, Ruling],
    max_score: float,
    *,
    released: bool,
    staff: bool,
) -> Grade:
    """Pure. `released` is whether the student may see the rulings; an excuse never waits for it."""
    is_withheld = standing.withheld and not staff
    submission_id = None if is_withheld else standing.submission_id
    if excuse := rulings.get(RulingKind.EXCUSE):
        return Grade(Status.EXCUSED, max_score, submission_id=submission_id, note=excuse.reason)
    if not (staff or released):
        rulings = NO_RULINGS
    manual = manual.shown(staff=staff)
    status = Status.WITHHELD if is_withheld else _status(standing, manual)
    overridden = RulingKind.OVERRIDE in rulings
    has_score = status in (Status.GRADED, Status.MISSING)
    if not (has_score or overridden):
        return Grade(status, max_score, submission_id=submission_id)
    if status is Status.GRADED and standing.attempt and not overridden:
        max_score = standing.attempt.max_score or 0
    score, lines = settled(_earned(standing, manual) if has_score else (), max_score, rulings)
    has_unreleased_marks = bool(manual.lines) and not manual.released
    return Grade(
        Status.GRADED if overridden else status,
        max_score,
        score,
        lines,
        provisional=status is Status.GRADED and not (manual.complete or overridden),
        submission_id=submission_id,
        overridden=overridden,
        unreleased=has_unreleased_marks or (bool(rulings) and not released),
    )


def _status(standing: Counted, manual: ManualTotal) -> Status:
    if standing.missing:
        return Status.MISSING
    if standing.attempt is None:
        return Status.NOTHING
    if standing.score is not None:
        has_automatic_points = standing.score or (standing.attempt.max_score or 0) > manual.out_of
        return Status.GRADED if has_automatic_points or manual.lines else Status.RECEIVED
    if standing.ungraded:
        return Status.WAITING
    return Status.GRADER_ERROR if standing.grader_errors else Status.REJECTED


def _earned(standing: Counted, manual: ManualTotal) -> list[Line]:
    if standing.missing or standing.attempt is None:
        return [Line("Nothing that could be graded came in time", 0)]
    automatic = Line(
        f"Automatic score of submission {standing.attempt.number}", standing.score or 0
    )
    return [automatic, *_added(manual.lines, standing.lines)]


@lru_cache(maxsize=4096)  # Most of a class shares a few.
def _added(marks: tuple[ManualLine, ...], prices: tuple[PriceLine, ...]) -> tuple[Line, ...]:
    return (
        *(Line(label, points, label == EXTRA_CREDIT and points > 0) for label, points in marks),
        *(Line(each.label, each.points, each.points > 0) for each in prices),
    )
