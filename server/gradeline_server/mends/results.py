"""Keeps a result of each mended copy beside every result of its original."""

from collections.abc import Callable, Sequence

from gradeline_feedback import score_visibility
from gradeline_sdk import Result
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from .. import blobs
from ..jobs import queue
from ..marking.models import Sheet
from ..submissions.models import StoredResult
from .models import Mend, MendResult

MEND = "mend"
"""The kind of job whose subject is a mended copy."""

Keep = Callable[[Session, StoredResult], None]
"""Stores a copy's result beside this one of its original."""

_IN_USE = (
    select(Mend).join(Sheet, Sheet.mend_id == Mend.id).where(Sheet.submission_id == bindparam("id"))
)


def mend_in_use(session: Session, submission_id: int) -> Mend | None:
    return session.scalar(_IN_USE, {"id": submission_id})


def unmatched(session: Session, mend: Mend) -> Sequence[StoredResult]:
    """The original's results beside which the copy has none yet."""
    matched = select(MendResult.result_id).filter_by(mend_id=mend.id)
    own = select(StoredResult).filter_by(submission_id=mend.submission_id)
    usable = own.where(StoredResult.status != "grader_error", StoredResult.id.not_in(matched))
    return session.scalars(usable).all()


def keeping(mend_id: int, result: Result) -> Keep:
    """Does the slow part now."""
    body = blobs.pack(result.model_dump_json().encode())

    def keep(session: Session, beside: StoredResult) -> None:
        blobs.put(session, body)
        session.merge(
            MendResult(
                mend_id=mend_id,
                result_id=beside.id,
                status=result.status,
                score=result.score,
                score_visibility=score_visibility(result),
                body_digest=body.digest,
            )
        )

    return keep


def catch_up(session: Session, submission_id: int) -> None:
    """For a copy that came into use while its original was being graded again."""
    if (mend := mend_in_use(session, submission_id)) and unmatched(session, mend):
        queue.add(session, MEND, mend.id, mend.author_id)
