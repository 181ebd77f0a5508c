"""The geometry of charts, which `web/charts.html` draws. Places are in percent of the plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

MAX_X_LABELS = 8
GRID_LINES = 5


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    url: str | None = None
    figure: str = ""
    """What is written beside the bar, if not its value."""
    tick: str = ""
    """What is written under a column, where its whole label has no room."""


@dataclass(frozen=True)
class Series:
    label: str
    values: Sequence[float | None]
    """One for each place on the x axis. None leaves a gap."""


@dataclass(frozen=True)
class Point:
    x: float
    y: float


@dataclass(frozen=True)
class LineChart:
    x_labels: Sequence[str]
    series: Sequence[Series]
    top: float
    unit: str

    @property
    def x_ticks(self) -> list[tuple[float, str]]:
        every = ceil(len(self.x_labels) / MAX_X_LABELS) or 1
        return [(self._x(at), label) for at, label in enumerate(self.x_labels)][::every]

    @property
    def y_ticks(self) -> list[tuple[float, float]]:
        values = (self.top * step / (GRID_LINES - 1) for step in range(GRID_LINES))
        return [(self._y(value), value) for value in values]

    def points(self, series: Series) -> list[Point | None]:
        return [
            None if value is None else Point(self._x(at), self._y(value))
            for at, value in enumerate(series.values)
        ]

    def segments(self, series: Series) -> list[tuple[Point, Point]]:
        return [(start, end) for start, end in pairwise(self.points(series)) if start and end]

    def _x(self, index: int) -> float:
        return round(100 * (index + 0.5) / len(self.x_labels), 2)

    def _y(self, value: float) -> float:
        return round(100 - 100 * value / self.top, 2)


def line_chart(
    x_labels: Sequence[str], series: Sequence[Series], *, top: float = 0, unit: str = ""
) -> LineChart:
    """The y axis runs from 0 to `top`, or to the highest value if that is more."""
    values = (value for each in series for value in each.values if value is not None)
    return LineChart(x_labels, series, max([top, *values]) or 1, unit)
