"""The job that grades a trial."""

import threading
from dataclasses import dataclass

from gradeline_pipeline import Grader
from gradeline_sdk import Result
from sqlalchemy import update
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.folders import runnable_folder
from ..database import Database
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from .models import Trial
from .trials import TRIAL, files_to_grade


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {TRIAL: Trying(database, grader)}


@dataclass(frozen=True)
class Trying:
    database: Database
    grader: Grader

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self.database.read() as session:
            trial = session.get(Trial, job.subject_id)
            if trial is None:  # Its draft was saved or discarded.
                return lambda session: None
            sent = blobs.get_named(session, trial.upload_digest) if trial.upload_digest else None
        folder = runnable_folder(self.database, trial.folder_digest, tuple(trial.pins))
        return _saving(job, self.grader.grade(folder, files_to_grade(folder, sent), cancel=cancel))

    def fail(self, job: Job, reason: str) -> Save:
        message = reason.encode(errors="replace").decode()
        return _saving(job, Result(status="grader_error", title="", max_score=0, message=message))


def _saving(job: Job, result: Result) -> Save:
    result_json = result.model_dump_json()

    def save(session: Session) -> None:
        session.execute(update(Trial).filter_by(id=job.subject_id).values(result_json=result_json))

    return save
