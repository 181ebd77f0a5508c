"""Compiles what a ticket names, and starts it. All of this blocks, so it runs in threads."""

import logging
import threading
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

from gradeline_feedback import Reader, report_for
from gradeline_pipeline import Grader, RejectedUpload, read_upload
from gradeline_pipeline.practice import compiling_part
from gradeline_sandbox import Terminal
from gradeline_sdk import Budget, Files, GraderError, ToolFailure

from .. import blobs
from ..assignments.folders import Folder, runnable_version
from ..assignments.models import AssignmentVersion
from ..database import Database
from ..errors import StorageError
from ..marking.blind import mask_of
from ..plugins.policy import current_policy
from ..submissions.models import Submission
from ..workbench.drafts import saved_files
from ..workbench.problems import problems_in
from .tickets import Ticket

log = logging.getLogger(__name__)

FAULT = "The server couldn't run this, through no fault of yours. You can still submit."


@dataclass
class Start:
    """The running program, or else a message that says why there is none."""

    message: str = ""
    terminal: Terminal | None = None
    memory_mb: int = 0
    facts: dict[str, Any] = field(default_factory=dict)
    """For the page: the compiler's problems, the programs, and the one that runs."""


class Starter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = lru_cache(maxsize=16)(partial(runnable_version, database))
        self._making = threading.Lock()
        self._made: Grader | None = None

    def prepare(self, version_id: int) -> None:
        try:
            if part := compiling_part(self._folder(version_id)):
                self._grader().prepare(part)
        except (GraderError, StorageError) as error:
            log.warning("A compiler could not be prepared: %s", error)

    def start(self, ticket: Ticket, budget: Budget, cancel: threading.Event) -> Start:
        try:
            return self._start(ticket, budget, cancel)
        except (RejectedUpload, ToolFailure) as error:
            return Start(str(error))
        except Exception as error:
            if not cancel.is_set():
                is_explained = isinstance(error, GraderError | StorageError)
                log.error("A terminal could not start: %s", error, exc_info=not is_explained)
            return Start(f"{FAULT}\n{error}" if ticket.is_staff else FAULT)

    def close(self) -> None:
        if self._made:
            self._made.close()

    def _start(self, ticket: Ticket, budget: Budget, cancel: threading.Event) -> Start:
        folder = self._folder(ticket.version_id)
        built = self._grader().build(folder, self._files(ticket, folder), cancel)
        report = report_for(built.result, Reader(staff=ticket.is_staff))
        problems, program = problems_in(report), built.program(ticket.program)
        names = [each.names[0] for each in built.programs.found]
        facts: dict[str, Any] = {"problems": problems, "programs": names}
        has_errors = any(problem["severity"] == "error" for problem in problems)
        # The file that failed may be the program that was meant, so no other runs in its place.
        is_asked_for = ticket.submission_id or (program and ticket.program in program.names)
        if not built.programs.compiled or (has_errors and not (is_asked_for and ticket.may_run)):
            summaries = " ".join(step.summary for step in report.steps if step.ran)
            return Start(f"The code didn't compile. {summaries}".strip(), facts=facts)
        if not ticket.may_run:
            return Start("It compiles.", facts=facts)
        if program is None:
            return Start("It compiles, but has no main program to start.", facts=facts)
        size = ticket.rows, ticket.columns
        terminal = built.open_terminal(program, ticket.arguments, budget, size)
        return Start("", terminal, built.memory_mb, facts | {"program": program.names[0]})

    def _files(self, ticket: Ticket, folder: Folder) -> Files:
        with self._database.read() as session:
            if ticket.submission_id:
                submission = session.get_one(Submission, ticket.submission_id)
                files = blobs.get_files(session, submission.files_digest)
                return mask_of(session, submission).files(files) if ticket.is_masked else files
            version = session.get_one(AssignmentVersion, ticket.version_id)
            draft = saved_files(session, version.assignment_id, ticket.user_id)
        return _unfinished(folder.starter if draft is None else draft, folder)

    def _grader(self) -> Grader:
        with self._making:
            self._made = self._made or Grader(log.info, partial(current_policy, self._database))
            return self._made


def _unfinished(draft: Files, folder: Folder) -> Files:
    """Laid out as a submission would be, though required files may still be missing."""
    lenient = replace(folder, expected=replace(folder.expected, required=()))
    try:
        return read_upload(list(draft.items()), lenient)
    except RejectedUpload:
        raise RejectedUpload("There is no code to run yet. Write some, and try again.") from None
