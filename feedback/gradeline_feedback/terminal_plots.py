"""A step's plot, as bars for a terminal."""

from collections.abc import Iterator

from gradeline_sdk import Plot
from rich.console import RenderableType
from rich.text import Text

from .plots import chart_of, highest
from .terminal_parts import BLANK, text
from .wording import one_line

BAR_COLUMNS = 30
STYLES = ("cyan", "dim", "green")


def plot_lines(plot: Plot) -> Iterator[RenderableType]:
    chart = chart_of(plot)
    allowed = f" (allowed: {chart.limit})" if chart.limit else ""
    yield from (BLANK, text(one_line(f"{plot.title} by {plot.x_label.lower()}{allowed}"), "bold"))
    bars = []
    for at, (x, *readings) in enumerate(chart.rows):
        for series, reading, style in zip(plot.series, readings, STYLES, strict=False):
            if at < len(series.values):
                bar = "█" * round(BAR_COLUMNS * series.values[at] / highest(plot)) or "▏"
                bars.append(((x, one_line(series.name), reading), text(bar, style)))
                x = ""
    widths = [max(map(len, column)) for column in zip(*(cells for cells, _ in bars), strict=True)]
    for (x, name, reading), drawn in bars:
        label = f"{x:>{widths[0]}} {name:<{widths[1]}} {reading:>{widths[2]}} "
        yield Text.assemble(text(label), drawn)
