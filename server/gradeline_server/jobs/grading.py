"""The job that grades a submission, and getting assignments ready ahead of it."""

import logging
import math
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache, partial

from gradeline_pipeline import Grader
from gradeline_sandbox import cache_dir
from gradeline_sdk import Result
from sqlalchemy import bindparam, exists, func, or_, select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.folders import runnable_version
from ..assignments.models import Assignment, AssignmentVersion
from ..database import Database, storable, utc_now
from ..disk import require_room
from ..errors import StorageError
from ..mends.results import Keep, keeping, mend_in_use
from ..plugins.policy import stored_policy
from ..submissions.models import Submission
from .models import Job
from .storing import saving
from .worker import POLL_SECONDS, Save

log = logging.getLogger(__name__)

PREPARED_ASSIGNMENTS = 6
RETRY_SECONDS = 600
REPLENISH_AFTER_SECONDS = 0.06
"""Storing the result and showing it get the cores first."""
MAX_FAILURE_CHARACTERS = 5000
LATE_WORK_EXPECTED_FOR = timedelta(days=3)

CURRENT_VERSIONS = select(AssignmentVersion).join(
    Assignment, Assignment.current_version_id == AssignmentVersion.id
)
_SUBJECT = (
    CURRENT_VERSIONS.join(Submission, Submission.assignment_id == Assignment.id)
    .add_columns(Submission.files_digest)
    .where(Submission.id == bindparam("id"))
)


def versions_to_prepare(session: Session) -> list[AssignmentVersion]:
    """Those of the newest open assignments."""
    due = func.coalesce(Assignment.closes_at, Assignment.due_at)
    is_open = or_(due.is_(None), due > utc_now() - LATE_WORK_EXPECTED_FOR)
    is_wanted = ~Assignment.on_demand | exists().where(Submission.assignment_id == Assignment.id)
    newest = CURRENT_VERSIONS.where(is_open, is_wanted).order_by(AssignmentVersion.id.desc())
    return list(session.scalars(newest.limit(PREPARED_ASSIGNMENTS)))


class Grading:
    def __init__(self, database: Database, grader: Grader) -> None:
        self._database = database
        self._grader = grader
        self._assignment = lru_cache(maxsize=32)(partial(runnable_version, database))

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self._database.read() as session:
            version, files_digest = _subject(session, job)
        graded = self.grade_submission(version, job.subject_id, files_digest, cancel)
        return saving(job, version, *graded)

    def grade_submission(
        self,
        version: AssignmentVersion,
        submission_id: int,
        files_digest: str,
        cancel: threading.Event,
        earlier: Result | None = None,
    ) -> tuple[Result, Keep | None]:
        """With its mended copy, if one is in use. A grader error in either is one in both."""
        with self._database.read() as session:
            mend = mend_in_use(session, submission_id)
        result = self.grade(version, files_digest, cancel, earlier)
        if mend is None or result.status == "grader_error":
            return result, None
        mended = self.grade(version, mend.files_digest, cancel)
        if mended.status == "grader_error":
            return mended, None
        return result, keeping(mend.id, mended)

    def grade(
        self,
        version: AssignmentVersion,
        files_digest: str,
        cancel: threading.Event,
        earlier: Result | None = None,
    ) -> Result:
        with self._database.read() as session:
            files = blobs.get_files(session, files_digest)
        result = self._grader.grade(
            self._assignment(version.id), files, replenish=False, cancel=cancel, earlier=earlier
        )
        threading.Timer(REPLENISH_AFTER_SECONDS, self._grader.replenish).start()
        if result.status == "grader_error":
            # If a full disk was the likely cause, the job waits for room and is tried again.
            require_room(cache_dir())
        return result

    def fail(self, job: Job, reason: str) -> Save:
        with self._database.read() as session:
            version, _ = _subject(session, job)
        return saving(job, version, grader_error(version, reason), None)

    def keep_prepared(
        self, stopping: threading.Event, report: Callable[[dict[int, str | None]], None]
    ) -> None:
        """Prepares the newest open assignments, and each one that is published from then on.

        It reports why each version failed, or None. A new policy may change either outcome.
        """
        outcomes: dict[int, str | None] = {}
        retry_at: dict[int, float] = {}
        policy = None
        while not stopping.is_set():
            try:
                with self._database.read() as session:
                    versions, policy_now = versions_to_prepare(session), stored_policy(session)
                ids = {version.id for version in versions}
                outcomes = {id: outcomes[id] for id in ids & outcomes.keys()}
                retry_at = {id: retry_at[id] for id in outcomes.keys() & retry_at.keys()}
                if policy_now != policy:
                    policy, retry_at = policy_now, {}
                due = (one for one in versions if retry_at.get(one.id, 0) <= time.monotonic())
                if version := next(due, None):
                    failure = outcomes[version.id] = self._prepare(version)
                    retry_at[version.id] = time.monotonic() + RETRY_SECONDS if failure else math.inf
                    report(dict(outcomes))
                    continue
            except StorageError:
                pass  # The worker's main thread logs it.
            stopping.wait(POLL_SECONDS)

    def _prepare(self, version: AssignmentVersion) -> str | None:
        facts = {"assignment": version.assignment_id, "version": version.number}
        try:
            self._grader.prepare(self._assignment(version.id), wait=True)
        except StorageError:
            raise
        except Exception as error:
            log.warning("An assignment could not be prepared: %s", error, extra=facts)
            return storable(str(error) or repr(error))[:MAX_FAILURE_CHARACTERS]
        log.info("Prepared an assignment", extra=facts)
        return None


def grader_error(version: AssignmentVersion, reason: str) -> Result:
    message = storable(reason)
    return Result(
        status="grader_error", title=version.title, max_score=version.max_score, message=message
    )


def _subject(session: Session, job: Job) -> tuple[AssignmentVersion, str]:
    version, files_digest = session.execute(_SUBJECT, {"id": job.subject_id}).one()
    return version, files_digest
