"""What one run of `grade` grades: where its submissions come from, and what becomes of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from gradeline_pipeline import Assignment, read_path, read_upload
from gradeline_sdk import Files, Result

from .grade_html import ReportFolder, short_names


class Batch(ABC):
    assignment: Assignment
    given: Sequence[str]
    """Each submission, as the JSON names it."""
    names: Sequence[str]
    """And as reports do."""
    folder: ReportFolder | None
    to_resume = ""

    @abstractmethod
    def files(self, index: int) -> Files:
        """Raises RejectedUpload."""

    def facts(self, index: int) -> dict[str, object]:
        return {"submission": self.given[index]}

    def result(self, files: Files, grade: Callable[[], Result]) -> Result:
        return grade()

    def took(self, index: int, result: Result, json_line: Callable[[], str]) -> None:
        """Called for each submission in turn."""
        return

    def finish(self) -> dict[str, Sequence[str]]:
        """Returns what else there is to tell, by heading."""
        return {}


class Paths(Batch):
    """Submissions that are named on the command line."""

    def __init__(self, assignment: Assignment, paths: Sequence[str], html: Path | None) -> None:
        self.assignment, self.given, self.names = assignment, paths, short_names(paths)
        self.folder = ReportFolder(html, self.names, indexed=len(paths) > 1) if html else None

    def files(self, index: int) -> Files:
        uploads = read_path(Path(self.given[index]), self.assignment.expected.ignored)
        return read_upload(uploads, self.assignment)
