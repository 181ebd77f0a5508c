"""The job that does the next stage of a version's check."""

import threading
from dataclasses import dataclass
from datetime import timedelta

from gradeline_pipeline import Grader
from gradeline_pipeline.checking import Progress, advance
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..assignments.folders import runnable_version
from ..assignments.models import Assignment
from ..database import Database, storable, utc_now
from ..jobs.grading import MAX_FAILURE_CHARACTERS
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from .courtesy import Courtesy, SteppedAside, add_background
from .models import VersionCheck
from .services import CHECK

SETTLING_SECONDS = 5
"""After publishing, workers first get the assignment ready, and its author often saves again."""
QUIET = timedelta(seconds=8)
"""A check takes the warm processes that the next upload would use."""


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {CHECK: Checking(database, grader)}


@dataclass(frozen=True)
class Checking:
    database: Database
    grader: Grader

    def run(self, job: Job, cancel: threading.Event) -> Save:
        version_id = job.subject_id
        try:
            progress = self._advanced(job, Courtesy(self.database, cancel, QUIET), cancel)
        except SteppedAside:
            return lambda session: add_background(session, CHECK, [version_id])
        if progress is None:
            return lambda session: _drop(session, version_id)
        so_far = progress.model_dump_json() if progress.next_stage else None
        soundness = progress.soundness.model_dump_json()

        def save(session: Session) -> None:
            check = session.get_one(VersionCheck, version_id)
            check.progress_json, check.soundness_json = so_far, soundness
            if so_far:
                add_background(session, CHECK, [version_id])
            else:
                check.finished_at = utc_now()

        return save

    def fail(self, job: Job, reason: str) -> Save:
        def save(session: Session) -> None:
            check = session.get_one(VersionCheck, job.subject_id)
            check.error = storable(reason)[:MAX_FAILURE_CHARACTERS]
            check.progress_json, check.finished_at = None, utc_now()

        return save

    def _advanced(self, job: Job, courtesy: Courtesy, cancel: threading.Event) -> Progress | None:
        """None if the check is no longer wanted."""
        with self.database.read() as session:
            check = session.get_one(VersionCheck, job.subject_id)
            so_far = check.progress_json
            if not _is_wanted(session, check):
                return None
        if not (so_far or check.requested):
            courtesy.idle(SETTLING_SECONDS - (utc_now() - job.queued_at).total_seconds())
            with self.database.read() as session:
                if not _is_wanted(session, session.get_one(VersionCheck, job.subject_id)):
                    return None
        courtesy()
        return advance(
            Rehearser(self.grader, cancel, courtesy),
            runnable_version(self.database, job.subject_id),
            Progress.model_validate_json(so_far or "{}"),
        )


def _is_wanted(session: Session, check: VersionCheck) -> bool:
    assignment = session.scalar(select(Assignment).filter_by(current_version_id=check.version_id))
    if assignment is None or assignment.course.deleted_at:
        return False
    return check.requested or not assignment.on_demand


def _drop(session: Session, version_id: int) -> None:
    if _is_wanted(session, session.get_one(VersionCheck, version_id)):  # Asked for just now.
        add_background(session, CHECK, [version_id])
    else:
        session.execute(delete(VersionCheck).filter_by(version_id=version_id))
