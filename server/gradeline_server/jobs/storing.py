"""Stores a result, and decides whether it becomes the submission's current one."""

import logging
from collections.abc import Callable

from gradeline_feedback import score_visibility
from gradeline_sdk import Result
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import Assignment, AssignmentVersion
from ..audit.services import record
from ..dashboard.facts import facts_of, store_facts
from ..database import database_time
from ..mends.results import Keep, catch_up
from ..submissions.models import StoredResult, Submission
from .models import Job
from .worker import Save

log = logging.getLogger(__name__)


def storing(
    job: Job,
    submission_id: int,
    version: AssignmentVersion,
    result: Result,
    keep: Keep | None = None,
) -> Callable[[Session], StoredResult]:
    """Does the slow part now. The function that it gives stores the result, not yet as current."""
    body, its_facts = blobs.pack(result.model_dump_json().encode()), facts_of(result)

    def store(session: Session) -> StoredResult:
        blobs.put(session, body)
        stored = StoredResult(
            submission_id=submission_id,
            version_id=version.id,
            status=result.status,
            score=result.score,
            max_score=result.max_score,
            provisional=result.provisional,
            factors=result.factors,
            score_visibility=score_visibility(result),
            queued_at=job.queued_at,
            started_at=job.started_at,
            finished_at=database_time(session),
            worker_name=job.worker_name,
            body_digest=body.digest,
        )
        session.add(stored)
        session.flush()
        store_facts(session, version.assignment_id, stored.id, its_facts)
        if keep:
            keep(session, stored)
        catch_up(session, submission_id)
        return stored

    return store


def saving(job: Job, version: AssignmentVersion, result: Result, keep: Keep | None) -> Save:
    store = storing(job, job.subject_id, version, result, keep)

    def save(session: Session) -> None:
        stored = store(session)
        _make_current(session, stored)
        _log(stored, result)

    return save


def _make_current(session: Session, new: StoredResult) -> None:
    """A grader's fault never takes a grade away, and an overtaken grading never wins."""
    submission = session.get_one(Submission, new.submission_id)
    old = submission.current_result
    if old is not None and old.status != "grader_error":
        if new.status == "grader_error" or new.started_at < old.started_at:
            return
        if old.score != new.score:
            course_id = session.get_one(Assignment, submission.assignment_id).course_id
            text = f"Regrading submission {submission.id} turned {old.score} into {new.score}."
            record(session, "grade", text, actor_id=None, course_id=course_id)
    submission.current_result_id, submission.graded_version_id = new.id, new.version_id


def _log(stored: StoredResult, result: Result) -> None:
    facts = {
        "submission": stored.submission_id,
        "wait_seconds": round((stored.started_at - stored.queued_at).total_seconds(), 3),
        "run_seconds": round((stored.finished_at - stored.started_at).total_seconds(), 3),
    }
    if result.status == "grader_error":
        log.error("Grader error: %s", result.message, extra=facts)
    else:
        log.info("Graded", extra=facts)
