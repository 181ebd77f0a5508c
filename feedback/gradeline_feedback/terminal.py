"""The report and the table of scores, as text for a terminal."""

from collections.abc import Iterator
from io import StringIO

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from .advice import Advice, advice_for
from .listings import listings_of
from .overview import Bar, Overview, overview_of
from .report import Report
from .scores import ScoreTable
from .sections import MAX_OTHER_FILES, sections_of, some
from .terminal_parts import BLANK, Indented, heading, more, text
from .terminal_source import source_lines
from .terminal_steps import step_lines
from .wording import clipped, place

BAR_CELLS = 16
TEXT_COLUMNS = 100


def to_terminal(report: Report, title: str) -> RenderableType:
    """For a rich console to print."""
    return Group(*_report(report, title))


def to_text(report: Report, title: str) -> str:
    """As in a terminal, without colours."""
    Console(file=(written := StringIO()), width=TEXT_COLUMNS, color_system=None).print(
        to_terminal(report, title), crop=False
    )
    return written.getvalue()


def scores_to_terminal(scores: ScoreTable) -> RenderableType:
    table = Table(box=None, pad_edge=False)
    table.add_column("Submission", overflow="fold")
    for column in scores.columns:
        table.add_column(text(column), justify="right", overflow="fold")
    # A fault of the assignment meets every submission, and is worth reading once.
    affected: dict[str, list[str]] = {}
    for row in scores.rows:
        table.add_row(text(row.name), *map(text, row.figures or [row.status.replace("_", " ")]))
        if row.problem:
            affected.setdefault(row.problem, []).append(row.name)
    problems: list[RenderableType] = []
    for problem, names in affected.items():
        problems += [BLANK, text(", ".join(names), "bold red"), Indented(text(problem), 2)]
    return Group(text(scores.title, "bold"), BLANK, table, *problems, BLANK, text(scores.summary))


def _report(report: Report, title: str) -> Iterator[RenderableType]:
    overview = overview_of(report)
    yield text(" · ".join(filter(None, (report.title, title))), "dim")
    yield _score(overview)
    if report.status != "graded":
        yield text(clipped(report.message))
    if overview.remark:
        yield text(overview.remark)
    if bars := [*overview.factors, *overview.extras]:
        yield from (BLANK, Indented(_bars(bars), 2))
    if overview.arithmetic:
        yield Indented(text(overview.arithmetic, "dim"), 2)
    if advice := advice_for(report):
        yield from _advice(advice)
    if report.steps:
        yield from heading("Results")
    for section in sections_of(report):
        yield from (BLANK, *step_lines(section))
    for listing in listings_of(report).values():
        yield from source_lines(listing)
    if report.other_files:
        files = some(report.other_files, MAX_OTHER_FILES)
        yield from heading("Other files")
        yield text(", ".join(files.shown), "dim")
        yield from more(files, "file")
    if report.sources:
        # The top has scrolled away by now.
        yield from (BLANK, _score(overview))


def _score(overview: Overview) -> Text:
    if not overview.out_of:
        return text(overview.headline, "bold")
    return text(f"Score: {overview.headline} / {overview.out_of}", "bold")


def _bars(bars: list[Bar]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(overflow="fold")
    table.add_column(no_wrap=True)
    table.add_column(justify="right", overflow="fold")
    table.add_column(overflow="fold")
    for bar in bars:
        filled = int(BAR_CELLS * (bar.share or 0) + 1e-9)
        drawn = Text.assemble(
            ("█" * filled, "green" if bar.share == 1 else "blue"),
            (("·" if bar.share is None else "░") * (BAR_CELLS - filled), "dim"),
        )
        table.add_row(text(bar.label), drawn, text(bar.figure, "bold"), text(bar.meaning, "dim"))
    return table


def _advice(advice: Advice) -> Iterator[RenderableType]:
    yield BLANK
    yield text("All done", "bold green") if advice.done else text("Do this next", "bold blue")
    yield Indented(text(advice.headline, "bold"), 2)
    for line in filter(None, (advice.detail, place(advice.file, advice.line))):
        yield Indented(text(line), 2)
