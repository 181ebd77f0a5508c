"""The job that finds the facts of results which were stored without them."""

import logging
import threading
from dataclasses import dataclass

from gradeline_pipeline import Grader
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ..database import Database
from ..jobs import queue
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from ..submissions.models import StoredResult, Submission
from .facts import catching_up
from .models import ResultFacts

log = logging.getLogger(__name__)

FACTS = "facts"
"""The kind of job whose subject is an assignment."""
RESULTS_PER_JOB = 200

_WITHOUT_FACTS = (
    select(StoredResult)
    .join(Submission, Submission.id == StoredResult.submission_id)
    .where(~exists().where(ResultFacts.result_id == StoredResult.id))
)


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    """A worker asks for these as it starts, which is also when it may meet an older database."""
    with database.read() as session:
        behind = _WITHOUT_FACTS.with_only_columns(Submission.assignment_id).distinct()
        assignment_ids = sorted(session.scalars(behind), reverse=True)
    if assignment_ids:
        with database.write() as session:
            queue.add_bulk(session, FACTS, assignment_ids)
    return {FACTS: CatchingUp(database)}


@dataclass(frozen=True)
class CatchingUp:
    database: Database

    def run(self, job: Job, cancel: threading.Event) -> Save:
        own = _WITHOUT_FACTS.where(Submission.assignment_id == job.subject_id)
        with self.database.read() as session:
            batch = session.scalars(own.order_by(Submission.id.desc()).limit(RESULTS_PER_JOB)).all()
            catch_up = catching_up(session, job.subject_id, batch)

        def save(session: Session) -> None:
            catch_up(session)
            if len(batch) == RESULTS_PER_JOB:
                queue.add_bulk(session, FACTS, [job.subject_id])

        return save

    def fail(self, job: Job, reason: str) -> Save:
        """The next worker to start tries again."""
        log.error("Results could not be summarised: %s", reason, extra={"job": job.label})
        return lambda session: None
