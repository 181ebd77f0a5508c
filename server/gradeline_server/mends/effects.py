"""What the mended copies in use do to scores, worked out on reading."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gradeline_sdk import Visibility
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..database import fetch
from ..id_sets import among, few, listed
from ..marking.models import Sheet
from ..submissions.models import StoredResult, Submission
from .models import Mend, MendResult

_IN_USE = (
    select(Submission.team_id, Submission.id, Submission.current_result_id, StoredResult.id)
    .add_columns(StoredResult.score, MendResult.score, Mend.deduction)
    .add_columns(MendResult.score_visibility, MendResult.body_digest)
    .select_from(Sheet)
    .join(Mend, Mend.id == Sheet.mend_id)
    .join(MendResult, MendResult.mend_id == Mend.id)
    .join(StoredResult, StoredResult.id == MendResult.result_id)
    .join(Submission, Submission.id == Sheet.submission_id)
    .where(Sheet.mend_id.is_not(None))
)
_OF_SUBMISSIONS = _IN_USE.where(among(Sheet.submission_id, bindparam("ids")))
_OF_ASSIGNMENTS = _IN_USE.where(Sheet.assignment_id.in_(few("ids")))
_RELEASED = _OF_ASSIGNMENTS.where(Sheet.released_at.is_not(None))


class Effect(NamedTuple):
    gain: float
    """How much more the copy scores than the original."""
    deduction: float
    """No more than the gain, so that mending never lowers a score."""
    visibility: Visibility = Visibility.VISIBLE
    """That of the copy's score, which may have hidden tests that the original never reached."""
    body_digest: str = ""
    """That of the copy's result."""

    @property
    def points(self) -> float:
        return round(self.gain - self.deduction, 2)


def effect_of(
    original: float | None,
    mended: float | None,
    deduction: float,
    visibility: str,
    body_digest: str = "",
) -> Effect:
    gain = max(0.0, round((mended or 0) - (original or 0), 2))
    return Effect(gain, min(deduction, gain), Visibility(visibility), body_digest)


def effects_of(
    session: Session, submission_ids: Collection[int], results: Mapping[int, int]
) -> dict[int, Effect]:
    """By submission. `results` has ids of results that stand in for the current ones."""
    rows = fetch(session, _OF_SUBMISSIONS, ids=listed(submission_ids))
    return {id: effect for _, id, effect in _effects(rows, results)}


def effects_in(
    session: Session, assignment_ids: Collection[int], results: Mapping[int, int], *, staff: bool
) -> dict[int, dict[int, Effect]]:
    """By team and submission. Unless for `staff`, only those that are released."""
    rows = fetch(session, _OF_ASSIGNMENTS if staff else _RELEASED, ids=list(assignment_ids))
    found: dict[int, dict[int, Effect]] = {}
    for team_id, id, effect in _effects(rows, results):
        found.setdefault(team_id, {})[id] = effect
    return found


def _effects(rows: Sequence[Any], results: Mapping[int, int]) -> Iterator[tuple[int, int, Effect]]:
    for team_id, id, current_id, result_id, *facts in rows:
        if result_id == results.get(id, current_id):
            yield team_id, id, effect_of(*facts)
