"""The job that grades a mended copy."""

import threading
from collections.abc import Callable

from gradeline_pipeline import Grader
from gradeline_sdk import Result
from sqlalchemy.orm import Session

from ..assignments.models import AssignmentVersion
from ..database import Database
from ..jobs.grading import Grading, grader_error
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from .models import Mend
from .results import MEND, keeping, unmatched


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {MEND: Mending(database, grader)}


class Mending:
    def __init__(self, database: Database, grader: Grader) -> None:
        self._database = database
        self._grading = Grading(database, grader)

    def run(self, job: Job, cancel: threading.Event) -> Save:
        return self._saving(
            job, lambda version, mend: self._grading.grade(version, mend.files_digest, cancel)
        )

    def fail(self, job: Job, reason: str) -> Save:
        return self._saving(job, lambda version, _: grader_error(version, reason))

    def _saving(self, job: Job, grade: Callable[[AssignmentVersion, Mend], Result]) -> Save:
        with self._database.read() as session:
            mend = session.get_one(Mend, job.subject_id)
            wanted = unmatched(session, mend)
            versions = {session.get_one(AssignmentVersion, it.version_id) for it in wanted}
        keeps = {version.id: keeping(mend.id, grade(version, mend)) for version in versions}

        def save(session: Session) -> None:
            for original in wanted:
                keeps[original.version_id](session, original)

        return save
