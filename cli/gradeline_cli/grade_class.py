"""`grade --from-lms`: a class's download in, and reports, feedback and a gradebook out."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import click
from gradeline_feedback import Reader, printable, report_for, to_page
from gradeline_feedback.terminal import to_text
from gradeline_lms import (
    HOW_TO_RETURN,
    Author,
    Download,
    Gradebook,
    UnreadableDownload,
    UnreadableTable,
    feedback_file,
    read_download,
)
from gradeline_pipeline import Assignment, read_upload
from gradeline_sdk import Files, Result, digest
from pydantic import ValidationError

from .grade_batch import Batch
from .grade_html import ReportFolder, refusal
from .grade_progress import say

RESULTS, FEEDBACK, KEPT = "results.jsonl", "feedback.zip", ".results"


def open_download(path: Path, assignment: Assignment | None) -> Download:
    try:
        return read_download(path, assignment)
    except UnreadableDownload as error:
        raise click.BadParameter(printable(f"{path}: {error}"), param_hint="--from-lms") from None


class WholeClass(Batch):
    """Checks the download, the gradebook and the folder before any grading."""

    to_resume = " Give the same command again to go on from there."

    def __init__(
        self,
        assignment: Assignment,
        path: Path,
        folder: Path | None,
        gradebook: Path | None,
        column: str | None,
    ) -> None:
        self.assignment = assignment
        self._download = download = open_download(path, assignment)
        self._gradebook = (
            _GradebookFile(gradebook, download, assignment, column) if gradebook else None
        )
        self._works = works = download.works
        self.given = [work.label for work in works]
        self.names = [work.author.label for work in works]
        self._path = folder or path.resolve().with_name(f"{path.resolve().stem}-graded")
        for name in (RESULTS, FEEDBACK):
            if (self._path / name).exists() and not (self._path / KEPT).is_dir():
                raise refusal(f"{self._path / name} would be overwritten")
        self.folder = ReportFolder(self._path, self.names, indexed=True)
        (self._path / KEPT).mkdir(exist_ok=True)
        self._tools = "".join([assignment.digest, *(each.digest for each in assignment.plugins)])
        self._scores: dict[Author, float | None] = {}
        self._lines: list[str] = []
        self._feedback_bytes = io.BytesIO()
        self._feedback = zipfile.ZipFile(self._feedback_bytes, "w", zipfile.ZIP_DEFLATED)
        say(f"{path.name} is a download from {download.lms}, with {len(works):,} students' work.")

    def files(self, index: int) -> Files:
        uploads = self._works[index].uploads(self.assignment.expected.ignored)
        return read_upload(uploads, self.assignment)

    def facts(self, index: int) -> dict[str, object]:
        work = self._works[index]
        student = {"name": work.author.name, "id": work.author.id}
        return super().facts(index) | {"student": student, "late": work.late}

    def result(self, files: Files, grade: Callable[[], Result]) -> Result:
        """A result serves again while the files, the assignment and its plugins are the same."""
        kept = self._path / KEPT / f"{digest({self._tools: digest(files).encode()})}.json"
        with suppress(FileNotFoundError, ValidationError):
            return Result.model_validate_json(kept.read_bytes())
        result = grade()
        if result.status == "graded":
            _write(kept, result.model_dump_json().encode())
        return result

    def took(self, index: int, result: Result, json_line: Callable[[], str]) -> None:
        work = self._works[index]
        self._scores[work.author] = result.score
        self._lines.append(f"{json_line()}\n")
        if result.status != "grader_error":
            report = report_for(result, Reader(staff=False))
            if file := feedback_file(
                self._download.lms,
                work.author,
                work.reply_paths,
                lambda: to_page(report, report.title),
                lambda: to_text(report, ""),
            ):
                self._feedback.writestr(*file)

    def finish(self) -> dict[str, Sequence[str]]:
        self._feedback.close()
        _write(self._path / FEEDBACK, self._feedback_bytes.getvalue())
        _write(self._path / RESULTS, "".join(self._lines).encode())
        works = zip(self.names, self._works, strict=True)
        notes: dict[str, Sequence[str]] = {
            "Entries that were not graded": [
                f"{each.entry}: {each.reason}" for each in self._download.left_out
            ],
            "Late, with no penalty taken here": [name for name, work in works if work.late],
            **(self._gradebook.fill(self._scores) if self._gradebook else {}),
            "Feedback": [
                f"{self._path / FEEDBACK} holds only what students may see.",
                HOW_TO_RETURN[self._download.lms],
            ],
        }
        return {heading: lines for heading, lines in notes.items() if lines}


class _GradebookFile:
    def __init__(
        self, path: Path, download: Download, assignment: Assignment, column: str | None
    ) -> None:
        self._copy, self._assignment = path.with_stem(f"{path.stem}-graded"), assignment
        with _faults_of(path):
            self._gradebook = Gradebook(path.read_bytes(), download.lms)
            self._column = self._gradebook.column(assignment.title, column)

    def fill(self, scores: dict[Author, float | None]) -> dict[str, Sequence[str]]:
        filled = self._gradebook.fill(self._column, scores, self._assignment.max_score)
        _write(self._copy, filled.content)
        remarks = [f"{self._copy} has {filled.count:,} new grades.", *filled.remarks]
        if points := self._assignment.manual_points:
            remarks.append(f"They lack the {points:g} manual points. Add those before you upload.")
        return {"Gradebook": remarks, **filled.exceptions}


@contextmanager
def _faults_of(gradebook: Path) -> Iterator[None]:
    try:
        yield
    except (UnreadableTable, OSError) as error:
        cause = printable(f"{gradebook}: {error}")
        raise click.BadParameter(cause, param_hint="--gradebook or --column") from None


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, whenever the run is stopped."""
    try:
        with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
            file.write(content)
        Path(file.name).replace(path)
    except OSError as error:
        raise click.ClickException(printable(f"Can't write {path}: {error.strerror}.")) from error
