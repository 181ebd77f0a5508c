"""What the mended copies in use do to scores, worked out on reading."""

from collections.abc import Mapping
from typing import NamedTuple

from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..marking.models import Sheet
from ..submissions.models import StoredResult, Submission
from .models import Mend, MendResult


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
    session: Session, sheets: ColumnElement[bool], results: Mapping[int, int]
) -> dict[int, Effect]:
    """By submission. `results` has ids of results that stand in for the current ones."""
    query = (
        select(Submission.id, Submission.current_result_id, StoredResult.id)
        .add_columns(StoredResult.score, MendResult.score, Mend.deduction)
        .add_columns(MendResult.score_visibility, MendResult.body_digest)
        .select_from(Sheet)
        .join(Mend, Mend.id == Sheet.mend_id)
        .join(MendResult, MendResult.mend_id == Mend.id)
        .join(StoredResult, StoredResult.id == MendResult.result_id)
        .join(Submission, Submission.id == Sheet.submission_id)
        .where(sheets, Sheet.mend_id.is_not(None))
    )
    return {
        id: effect_of(*facts)
        for id, current_id, result_id, *facts in session.connection().execute(query).all()
        if result_id == results.get(id, current_id)
    }
