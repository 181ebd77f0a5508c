"""Measured figures, and their table."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    gradeline: float
    baseline: float | None = None
    more_is_better: bool = False

    def cells(self) -> list[str]:
        """The last says how many times better Gradeline did."""
        own = f"{self.gradeline:,.0f} {self.unit}"
        if self.baseline is None:
            return [self.name, own, "", ""]
        share = self.gradeline / self.baseline
        ratio = share if self.more_is_better else 1 / share
        return [self.name, own, f"{self.baseline:,.0f} {self.unit}", f"{ratio:.2f}×"]


def p95(values: Sequence[float]) -> float:
    """By nearest rank, so it is a value that was measured."""
    return sorted(values)[math.ceil(len(values) * 0.95) - 1]


def spread(name: str, own_ms: Sequence[float], baseline_ms: Sequence[float] = ()) -> list[Figure]:
    return [
        Figure(f"{name}, {label}", "ms", take(own_ms), take(baseline_ms) if baseline_ms else None)
        for label, take in (("median", statistics.median), ("p95", p95))
    ]


def table(rows: Sequence[tuple[str, Figure]]) -> str:
    """Markdown that reads well in a terminal too."""
    header = ["Workload", "Figure", "Gradeline", "Baseline", "Ratio"]
    body = [[workload, *figure.cells()] for workload, figure in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
