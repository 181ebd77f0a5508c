"""Lays out a step's plot, as a drawing and as a table of the same numbers."""

import math
from dataclasses import dataclass

from gradeline_sdk import Plot, Series

LEFT, RIGHT, TOP, BOTTOM = 48, 314, 12, 164
"""The edges of the grid, in the image of templates/plot.html."""
MOST_X_LABELS = 6


@dataclass(frozen=True)
class Chart:
    plot: Plot
    lines: list[list[tuple[float, float]]]
    """For each series, its points."""
    x_labels: list[tuple[float, str]]
    y_labels: list[tuple[float, str]]
    limit_y: float | None
    rows: list[list[str]]
    """Each value of x, and then each series' value there."""
    limit: str


def chart_of(plot: Plot) -> Chart:
    top = _rounded_up(highest(plot))
    step = (RIGHT - LEFT) / max(len(plot.x) - 1, 1)
    xs = [round(LEFT + step * number, 1) for number in range(len(plot.x))]

    def height(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    every = math.ceil(len(xs) / MOST_X_LABELS)
    return Chart(
        plot=plot,
        lines=[list(zip(xs, map(height, it.values), strict=False)) for it in plot.series],
        x_labels=list(zip(xs, map(figure, plot.x), strict=True))[::every],
        y_labels=[(height(top * share), figure(top * share)) for share in (0, 0.5, 1)],
        limit_y=height(plot.limit) if plot.limit else None,
        rows=[
            [figure(x), *(reading(it, at, plot.unit) for it in plot.series)]
            for at, x in enumerate(plot.x)
        ],
        limit=f"{figure(plot.limit)} {plot.unit}" if plot.limit else "",
    )


def highest(plot: Plot) -> float:
    return max([plot.limit or 0, *(value for it in plot.series for value in it.values)]) or 1


def figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def reading(series: Series, at: int, unit: str) -> str:
    if at >= len(series.values):
        return "not measured"
    is_cut = series.cut_short and at == len(series.values) - 1
    return f"{'over ' * is_cut}{figure(series.values[at])} {unit}"


def _rounded_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(min(max(value, 1e-300), 1e300)))
    return next((power * it for it in (1, 2, 3, 4, 6, 8, 10) if power * it >= value), value)
