"""`gradeline grade BUNDLE`, and `--shell`: one submission, looked at closely."""

from collections.abc import Sequence
from pathlib import Path

import click
from gradeline_pipeline import (
    Grader,
    InvalidAssignment,
    Policy,
    RejectedUpload,
    read_assignment,
    read_path,
)
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from gradeline_pipeline.rehearsals.verdicts import Verdicts
from gradeline_pipeline.replay import replaying
from gradeline_pipeline.replay.bundle import Bundle, read_bundle
from gradeline_sdk import Files, Result

from .grade_batch import Batch, Paths
from .grade_html import ReportFolder
from .grade_output import Output
from .grade_progress import set_up_printer
from .grade_run import read_folder

SAME, DIFFERENT = 0, 1


class Replay(Batch):
    def __init__(self, path: Path, html: Path | None, policy: Policy) -> None:
        self.bundle = _read(path)
        record = self.bundle.record
        assignment = read_assignment(self.bundle.assignment, (), policy, set_up_printer())
        self.assignment = replaying.as_recorded(assignment, record)
        self.variables = replaying.variables(record)
        self.given, self.names = [str(path)], [path.stem]
        self.folder = ReportFolder(html, self.names, indexed=False) if html else None
        self.departures = list(replaying.departures(assignment, record))
        self.differences: list[str] = []

    def files(self, index: int) -> Files:
        return self.bundle.submission

    def graded(self, grader: Grader) -> Result:
        result = Rehearser(grader).grade(self.assignment, self.files(0), self.variables)
        self.differences = list(self.bundle.record.verdicts.differences(Verdicts.of(result)))
        return result

    def facts(self, index: int) -> dict[str, object]:
        replay = {
            "matches": not self.differences,
            "differences": self.differences,
            "notes": self.departures,
        }
        return {**super().facts(index), "replay": replay}

    def finish(self) -> dict[str, Sequence[str]]:
        notes: dict[str, Sequence[str]] = {"Note:": self.departures} if self.departures else {}
        if self.differences:
            return notes | {"The verdicts differ from the recorded ones:": self.differences}
        return notes | {"The verdicts match the recorded ones.": []}


def replay(path: Path, html: Path | None, policy: Policy, *, as_json: bool, staff: bool) -> int:
    batch = Replay(path, html, policy)
    with Grader(set_up_printer(), policy) as grader:
        result = batch.graded(grader)
    output = Output(batch, as_json, staff)
    if line := output.add(result):
        print(line, flush=True)
    output.finish()
    return DIFFERENT if batch.differences else SAME


def open_shell(path: Path, submissions: Sequence[str], step: str, policy: Policy) -> int:
    """On a bundle, or on an assignment and one submission."""
    from .grade_shell import shell, step_index

    batch = (
        Paths(read_folder(path), submissions, None) if submissions else Replay(path, None, policy)
    )
    index = step_index(batch.assignment, step)
    try:
        files = batch.files(0)
    except RejectedUpload as rejection:
        raise click.ClickException(str(rejection)) from None
    variables = batch.variables if isinstance(batch, Replay) else {}
    with Grader(set_up_printer(), policy) as grader:
        return shell(grader, batch.assignment, files, index, variables)


def _read(path: Path) -> Bundle:
    try:
        bundle = read_bundle(read_path(path))
    except RejectedUpload as error:
        raise InvalidAssignment(str(error)) from None
    if bundle is None:
        raise click.UsageError(
            "Give either a SUBMISSION or --from-lms. Only a bundle needs neither."
        )
    return bundle
