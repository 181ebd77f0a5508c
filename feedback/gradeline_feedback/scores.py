"""The table of scores for many submissions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median

from .overview import NOT_GRADED, WITHHELD, overview_of
from .report import Report
from .wording import clipped, format_points, plural


@dataclass(frozen=True)
class Row:
    """The little that the table needs, so that a class's reports need not stay in memory."""

    name: str
    link: str
    status: str
    score: float | None
    figures: list[str]
    problem: str


class ScoreTable:
    """Submissions to one assignment, a row each."""

    def __init__(self) -> None:
        self.title = ""
        self.columns = ["Score"]
        self.rows: list[Row] = []
        self.notes: dict[str, Sequence[str]] = {}
        """Lists to show below the table, by heading."""
        self._out_of = ""

    def add(self, name: str, report: Report, link: str = "") -> None:
        self.title = report.title
        if report.status != "graded":
            problem = f"{NOT_GRADED[report.status]}. {clipped(report.message)}"
            self.rows.append(Row(name, link, report.status, None, [], problem))
            return
        overview = overview_of(report)
        bars = [*overview.factors, *overview.extras]
        self.columns = ["Score", *(bar.label for bar in bars)]
        self._out_of = format_points(report.max_score)
        score = WITHHELD[report.withheld] if report.withheld else f"{report.score or 0:.2f}"
        figures = [score, *(bar.figure for bar in bars)]
        self.rows.append(Row(name, link, report.status, report.score, figures, ""))

    @property
    def summary(self) -> str:
        counts = Counter(row.status for row in self.rows)
        parts = [f"{counts['graded']:,} of {plural(len(self.rows), 'submission')} graded"]
        if counts["rejected"]:
            parts.append(f"{counts['rejected']:,} rejected")
        if counts["grader_error"]:
            parts.append(plural(counts["grader_error"], "grader error"))
        text = f"{', '.join(parts)}."
        if scores := [row.score for row in self.rows if row.score is not None]:
            middle = f"Mean {format_points(mean(scores))}, median {format_points(median(scores))}"
            text += f" {middle}, out of {self._out_of}."
        return text
