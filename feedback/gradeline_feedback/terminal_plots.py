"""A step's plot, as bars for a terminal."""

from collections.abc import Iterator

from gradeline_sdk import Plot
from rich.console import RenderableType
from rich.table import Table

from .plots import chart_of, highest
from .terminal_parts import BLANK, text
from .wording import one_line

BAR_COLUMNS = 30
STYLES = ("cyan", "dim", "green")


def plot_lines(plot: Plot) -> Iterator[RenderableType]:
    chart = chart_of(plot)
    allowed = f" (allowed: {chart.limit})" if chart.limit else ""
    yield from (BLANK, text(one_line(f"{plot.title} by {plot.x_label.lower()}{allowed}"), "bold"))
    table = Table.grid(padding=(0, 1))
    for side in ("right", "left", "right", "left"):
        table.add_column(justify=side)
    for at, (x, *readings) in enumerate(chart.rows):
        for series, reading, style in zip(plot.series, readings, STYLES, strict=False):
            if at < len(series.values):
                bar = "█" * round(BAR_COLUMNS * series.values[at] / highest(plot)) or "▏"
                table.add_row(text(x), text(one_line(series.name)), text(reading), text(bar, style))
                x = ""
    yield table
