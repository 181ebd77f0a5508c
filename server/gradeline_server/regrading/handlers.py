"""The jobs of a regrade: one for each submission, and then one that compares."""

import threading

from gradeline_pipeline import Grader
from sqlalchemy.orm import Session

from ..dashboard.facts import catching_up
from ..database import Database, storable, utc_now
from ..jobs.grading import MAX_FAILURE_CHARACTERS, Grading
from ..jobs.models import Job
from ..jobs.storing import storing
from ..jobs.worker import Handler, Save
from ..submissions.models import Submission
from ..submissions.services import load_result
from .comparison import Comparer, store_comparison
from .models import Outcome, Regrade, RegradeItem
from .services import COMPARE, REGRADE, compare_if_done, is_grading, is_live


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {REGRADE: Regrading(database, grader), COMPARE: Comparing(database)}


def _nothing(session: Session) -> None:
    """The outcome of a job whose regrade was discarded, or overtaken by a later version."""


class Regrading:
    def __init__(self, database: Database, grader: Grader) -> None:
        self._database = database
        self._grading = Grading(database, grader)

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self._database.read() as session:
            item = session.get_one(RegradeItem, job.subject_id)
            regrade = session.get_one(Regrade, item.regrade_id)
            if item.outcome is not Outcome.WAITING or not is_live(session, regrade):
                return _nothing
            submission = session.get_one(Submission, item.submission_id)
            old = submission.current_result
            catch_up = catching_up(session, regrade.assignment_id, [old] if old else [])
            # Whoever regrades with the same version wants everything run again.
            earlier = (
                load_result(session, old) if old and old.version_id != regrade.version_id else None
            )
        result, keep = self._grading.grade_submission(
            regrade.version, submission.id, submission.files_digest, cancel, earlier
        )
        if result.status == "grader_error":
            return self.fail(job, result.message)
        store = storing(job, submission.id, regrade.version, result, keep)

        def save(session: Session) -> None:
            if item := _still_wanted(session, job):
                catch_up(session)
                item.new_result_id = store(session).id
                _end(session, item, Outcome.READY)

        return save

    def fail(self, job: Job, reason: str) -> Save:
        def save(session: Session) -> None:
            if item := _still_wanted(session, job):
                item.failure = storable(reason)[:MAX_FAILURE_CHARACTERS]
                _end(session, item, Outcome.FAILED)

        return save


def _still_wanted(session: Session, job: Job) -> RegradeItem | None:
    item = session.get_one(RegradeItem, job.subject_id)
    is_waiting = item.outcome is Outcome.WAITING
    return (
        item if is_waiting and is_live(session, session.get_one(Regrade, item.regrade_id)) else None
    )


def _end(session: Session, item: RegradeItem, outcome: Outcome) -> None:
    item.outcome = outcome
    regrade = session.get_one(Regrade, item.regrade_id)
    compare_if_done(session, regrade, regrade.starter_id)


class Comparing:
    def __init__(self, database: Database) -> None:
        self._database = database

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self._database.read() as session:
            regrade = session.get_one(Regrade, job.subject_id)
            if not is_live(session, regrade) or is_grading(session, regrade):
                return _nothing
            comparison = Comparer(session, regrade, utc_now()).plain()

        def save(session: Session) -> None:
            regrade = session.get_one(Regrade, job.subject_id)
            if is_live(session, regrade) and not is_grading(session, regrade):
                store_comparison(session, regrade, comparison)

        return save

    def fail(self, job: Job, reason: str) -> Save:
        def save(session: Session) -> None:
            regrade = session.get_one(Regrade, job.subject_id)
            regrade.comparison_failure = storable(reason)[:MAX_FAILURE_CHARACTERS]

        return save
