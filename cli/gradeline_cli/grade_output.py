"""What `grade` makes of its results: JSON lines, a report or a table, and HTML files."""

import io
import json
import sys
from functools import cache

from gradeline_feedback import Reader, Report, ScoreTable, report_for, to_json
from gradeline_sdk import Result

from .grade_batch import Batch
from .grade_progress import say

UNLIMITED_COLUMNS = 10_000
MAX_NOTE_LINES = 50


class Output:
    """Takes the results in the order of the batch."""

    def __init__(self, batch: Batch, as_json: bool, staff: bool) -> None:
        self._batch, self._as_json, self._reader = batch, as_json, Reader(staff)
        self._names = batch.names
        self._folder = batch.folder
        self._scores = ScoreTable()
        self._only_report: Report | None = None

    @property
    def done(self) -> int:
        return len(self._scores.rows)

    @property
    def all_graded(self) -> bool:
        return all(row.status == "graded" for row in self._scores.rows)

    def add(self, result: Result) -> str:
        """Returns the line to print for it at once, if there is one."""
        index, report = self.done, report_for(result, self._reader)
        page = self._folder.write_report(index, report) if self._folder else ""
        self._scores.add(self._names[index], report, page)
        if len(self._names) == 1:
            self._only_report = report
        line = cache(lambda: json.dumps({**self._batch.facts(index), **to_json(report)}))
        self._batch.took(index, result, line)
        return line() if self._as_json else ""

    def finish(self) -> None:
        self._scores.notes = self._batch.finish()
        front_page = self._folder.finish(self._scores) if self._folder else None
        if not self._as_json:
            self._print()
        for heading, lines in self._scores.notes.items():
            say("")
            say(heading)
            for line in lines[:MAX_NOTE_LINES]:
                say(f"  {line}")
            if lines[MAX_NOTE_LINES:]:
                say(f"  … and {len(lines) - MAX_NOTE_LINES:,} more, which the index page lists.")
        if front_page:
            say(f"Wrote {front_page}")

    def _print(self) -> None:
        from gradeline_feedback.terminal import scores_to_terminal, to_terminal
        from rich.console import Console

        # An old terminal's encoding may lack a character of the report or of a student's code.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        if self._only_report:
            Console().print(to_terminal(self._only_report, self._names[0]), crop=False)
        else:
            # In a file or a pipe, a row stays on one line however long its name is.
            width = None if sys.stdout.isatty() else UNLIMITED_COLUMNS
            Console(width=width).print(scores_to_terminal(self._scores))
