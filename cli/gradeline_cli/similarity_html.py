"""The report that `similarity --html` writes: an index, and a page for each close pair."""

from pathlib import Path

import click
from gradeline_feedback import framed, printable
from gradeline_feedback.html_lines import file_html
from gradeline_similarity import (
    CLUSTERED_FROM,
    Pair,
    Side,
    clusters_of,
    passages_html,
    render,
)
from gradeline_similarity.comparison import Comparison

from .grade_html import INDEX, ReportFolder


def write_report(folder: Path, comparison: Comparison) -> Path:
    """Returns the page to open first."""
    pairs = comparison.closest()
    shown = [pair._replace(a=printable(pair.a), b=printable(pair.b)) for pair in pairs]
    checked = ReportFolder(folder, [f"{pair.a} and {pair.b}" for pair in shown], indexed=True)

    def write(page: str, heading: str, template: str, **values: object) -> None:
        html = framed(heading, "", render(template, **values))
        try:
            (folder / page).write_text(html, "utf-8")
        except OSError as error:
            raise click.ClickException(f"Can't write {page}: {error.strerror}.") from error

    for pair, page, heading in zip(pairs, checked.pages, checked.names, strict=True):
        write(page, heading, "pair.html", index=INDEX, pair=pair, passages=_html(comparison, pair))
    write(
        INDEX,
        "Similarity",
        "index.html",
        count=len(comparison.names),
        pairs=dict(zip(checked.pages, shown, strict=True)),
        clusters=[
            [*map(printable, cluster)] for cluster in clusters_of(comparison.pairs(CLUSTERED_FROM))
        ],
        notes={printable(name): note for name, note in comparison.notes.items()},
    )
    return checked.front_page


def _html(comparison: Comparison, pair: Pair) -> str:
    a, b = (Side(printable(name), comparison.sources[name]) for name in (pair.a, pair.b))
    return passages_html(comparison.passages(pair), a, b, file_html)
