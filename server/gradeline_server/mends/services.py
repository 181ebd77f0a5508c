"""Making a mended copy, putting it into use, and undoing that."""

from gradeline_feedback import format_points
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.services import log
from ..database import utc_now
from ..jobs import queue
from ..jobs.models import Job
from ..marking.entries import checked_points, checked_text
from ..marking.sheets import changing, sheet_for
from ..marking.work import Work
from ..refusal import Refusal
from ..submissions.models import Submission
from .models import Mend, MendResult
from .results import MEND, unmatched


def require_mendable(submission: Submission) -> None:
    if submission.current_result is None or submission.current_result.status == "grader_error":
        raise Refusal("A copy is compared with the original's result, and it has none yet.")
    if submission.no_credit:
        raise Refusal("This submission is for no credit, so mending it would change no grade.")


def add_mend(
    session: Session, submission: Submission, files: blobs.Packed, *, actor_id: int
) -> Mend:
    """Queues the copy. It bears on no grade until it is put into use."""
    require_mendable(submission)
    if files.digest == submission.files_digest:
        raise Refusal("These files are the same as the student's. Mend something first.")
    blobs.put(session, files)
    mend = Mend(
        submission_id=submission.id,
        files_digest=files.digest,
        author_id=actor_id,
        made_at=utc_now(),
    )
    session.add(mend)
    session.flush()
    queue.add(session, MEND, mend.id, actor_id)
    return mend


def is_queued(session: Session, mend: Mend) -> bool:
    return bool(session.scalar(select(exists().where(Job.kind == MEND, Job.subject_id == mend.id))))


def retry(session: Session, mend: Mend, *, actor_id: int) -> None:
    """After a grader error, or a regrade that came while the copy was not in use."""
    session.execute(delete(MendResult).filter_by(mend_id=mend.id, status="grader_error"))
    if not is_queued(session, mend):
        queue.add(session, MEND, mend.id, actor_id)


def use(
    session: Session,
    work: Work,
    mend_id: int,
    deduction: float,
    reason: str,
    *,
    seen_mend_id: int | None,
    actor_id: int,
) -> None:
    """`seen_mend_id` is the copy that the caller knows to be in use, which this replaces."""
    mend = session.get_one(Mend, mend_id)
    result = session.get(MendResult, (mend_id, work.submission.current_result_id))
    if result is None or result.status != "graded" or unmatched(session, mend):
        raise Refusal("This copy has no result from the latest grading. Grade it again first.")
    if checked_points(deduction) < 0:
        raise Refusal("Write the deduction without a sign, or 0 for none.")
    if not (reason := checked_text(reason).strip()):
        raise Refusal("Tell the student what was mended.")
    if sheet_for(session, work.submission).mend_id not in (seen_mend_id, mend_id):
        raise Refusal("Someone has just changed which copy is in use. Look, and do it again.")
    with changing(session, work, actor_id=actor_id) as sheet:
        sheet.mend_id, mend.deduction, mend.reason = mend.id, checked_points(deduction), reason
    change = (
        f"graded submission {mend.submission_id} by a mended copy, which scores "
        f"{format_points(result.score or 0)}, less {format_points(mend.deduction)} ({reason})"
    )
    log(session, work.assignment, "grade", change, actor_id)


def undo(session: Session, work: Work, mend_id: int, *, actor_id: int) -> None:
    """The copy is kept, and can be put into use again."""
    if sheet_for(session, work.submission).mend_id != mend_id:
        raise Refusal("This copy is not in use.")
    with changing(session, work, actor_id=actor_id) as sheet:
        sheet.mend_id = None
    change = f"went back from a mended copy to the original of submission {sheet.submission_id}"
    log(session, work.assignment, "grade", change, actor_id)
