"""A mended copy and its original, as far as the caller may read them."""

from gradeline_feedback import Report, report_for
from gradeline_sdk import Files, Finding, Result, decode, is_text
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import Assignment
from ..marking.blind import is_blind, mask_of
from ..marking.masks import Mask
from ..submissions.models import Submission
from ..submissions.reading import reader_of
from ..submissions.services import load_result
from ..web.access import visit
from .models import Mend, MendResult

ERRORS_LISTED = 20


def mask_for_staff(session: Session, submission: Submission) -> Mask | None:
    """As on the grading page, blind grading holds for instructors too."""
    is_masked = visit().is_staff and is_blind(session, submission.assignment_id)
    return mask_of(session, submission) if is_masked else None


def files_of(session: Session, owner: Submission | Mend) -> Files:
    return blobs.get_files(session, owner.files_digest)


def masked_files(files: Files, mask: Mask | None) -> Files:
    """For comparing, which shows nothing of a binary file."""
    if mask is None:
        return files
    return {
        shown: mask.text(decode(files[path])).encode() if is_text(files[path]) else files[path]
        for path, shown in mask.paths(files).items()
    }


def report_of_mend(session: Session, submission: Submission, mend: Mend) -> Report | None:
    """None until it is graded."""
    stored = session.get(MendResult, (mend.id, submission.current_result_id or 0))
    if stored is None:
        return None
    result = Result.model_validate_json(blobs.get(session, stored.body_digest))
    return _filtered(session, submission, result).model_copy(update={"provisional": False})


def errors_in(session: Session, submission: Submission, mend: Mend | None) -> list[Finding]:
    """Those of the copy, or else of the original."""
    report = None
    if mend:
        report = report_of_mend(session, submission, mend)
    elif submission.current_result:
        report = _filtered(session, submission, load_result(session, submission.current_result))
    return [it for step in report.steps for it in step.errors][:ERRORS_LISTED] if report else []


def _filtered(session: Session, submission: Submission, result: Result) -> Report:
    report = report_for(result, reader_of(session.get_one(Assignment, submission.assignment_id)))
    if mask := mask_for_staff(session, submission):
        paths = [*(source.path for source in result.sources), *result.other_files]
        return mask.everything(report, mask.paths(paths))
    return report
