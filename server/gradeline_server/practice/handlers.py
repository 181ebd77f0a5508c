"""The jobs that do practice runs and model runs."""

import io
import logging
import threading
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from gradeline_pipeline import Grader
from gradeline_pipeline.practice import practice_part
from gradeline_sdk import Budget, GraderError, Limit, Result
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ..assignments.folders import Folder, runnable_version
from ..assignments.models import Assignment
from ..database import Database, storable
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from ..terminals.arguments import split_arguments
from .models import ModelRun, PracticeRun
from .secrecy import names_code, shows_code
from .services import MODEL_RUN, PRACTICE

log = logging.getLogger(__name__)

MODEL_BUDGET = Budget(cpu_seconds=3, wall_seconds=15, output_mb=0.1)
NO_PRACTICE = "This assignment no longer has practice runs."
BROKEN = "The model solution couldn't be run, through no fault of yours. Tell your instructor."
NAMES_CODE = "That names one of the model solution's own files, so it wasn't run."
SHOWS_CODE = "Its output is withheld, because it would show a part of the solution's code."
CRASHED = (
    "The model solution ended with an error here. Check that your input is complete, and of the "
    "kind that the assignment describes."
)
STOPPED = {
    Limit.OUTPUT: "It printed more than can be shown, and was stopped. Try a smaller input.",
    Limit.MEMORY: "It ran out of memory on this input. Try a smaller one.",
}
TOO_SLOW = "It took too long on this input, and was stopped. Try a smaller one."


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    tools = database, grader, lru_cache(maxsize=16)(partial(runnable_version, database))
    return {PRACTICE: Practising(*tools), MODEL_RUN: RunningModel(*tools)}


@dataclass(frozen=True)
class _Runner:
    database: Database
    grader: Grader
    folder_of_version: Callable[[int], Folder]

    def folder(self, assignment_id: int) -> Folder:
        with self.database.read() as session:
            version_id = session.get_one(Assignment, assignment_id).current_version.id
        return self.folder_of_version(version_id)


class Practising(_Runner):
    def run(self, job: Job, cancel: threading.Event) -> Save:
        wanted = select(PracticeRun.assignment_id, PracticeRun.zipped_files)
        with self.database.read() as session:
            row = session.execute(wanted.filter_by(id=job.subject_id)).first()
        if row is None or (part := practice_part(self.folder(row.assignment_id))) is None:
            return self._saving(job, Result(status="rejected", message=NO_PRACTICE))
        with zipfile.ZipFile(io.BytesIO(row.zipped_files)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        return self._saving(job, self.grader.grade(part, files, cancel=cancel))

    def fail(self, job: Job, reason: str) -> Save:
        return self._saving(job, Result(status="grader_error", message=storable(reason)))

    def _saving(self, job: Job, result: Result) -> Save:
        if result.status == "grader_error":
            log.error("Grader error in a practice run: %s", result.message)
        return _finishing(PracticeRun, job, result_json=result.model_dump_json(), zipped_files=None)


class RunningModel(_Runner):
    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self.database.read() as session:
            run = session.get(ModelRun, job.subject_id)
        if run is None:
            return _finishing(ModelRun, job)
        try:
            output, remark = self._outcome(run, self.folder(run.assignment_id), cancel)
        except GraderError as error:
            return self.fail(job, str(error))
        return _finishing(ModelRun, job, output=storable(output), remark=remark)

    def fail(self, job: Job, reason: str) -> Save:
        log.error("A model run failed: %s", reason)
        return _finishing(ModelRun, job, remark=BROKEN, fault=storable(reason))

    def _outcome(self, run: ModelRun, folder: Folder, cancel: threading.Event) -> tuple[str, str]:
        """Standard error is never read, as that is where stack traces go."""
        if not (folder.model_runs and folder.solution):
            raise GraderError("The assignment no longer offers model runs.")
        built = self.grader.build(folder, folder.solution, cancel)
        if (program := built.program()) is None:
            raise GraderError("The model solution has no program to start, or doesn't compile.")
        project = built.host.project()
        files = project.own | project.provided
        code = {path: files[path] for path in files if folder.expected.is_source(path)}
        if names_code(f"{run.input} {run.arguments}", [*code, *program.files]):
            return "", NAMES_CODE
        done = built.run(program, split_arguments(run.arguments), run.input.encode(), MODEL_BUDGET)
        if shows_code(output := done.stdout.decode(errors="replace"), code):
            return "", SHOWS_CODE
        if done.limit:
            return output, STOPPED.get(done.limit, TOO_SLOW)
        return output, CRASHED if done.exit_code else ""


def _finishing(kind: type[PracticeRun | ModelRun], job: Job, **values: object) -> Save:
    def save(session: Session) -> None:
        session.execute(update(kind).filter_by(id=job.subject_id).values(finished=True, **values))

    return save
