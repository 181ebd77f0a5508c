"""The dashboard's bars, each with the address of its submissions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from math import ceil
from typing import Any

from flask import url_for

from ..assignments.models import Assignment
from ..times import format_time, on_the_clock
from ..web.charts import Bar
from .latest import BANDS, Latest
from .timeline import DAY, Stretch

MAX_TICKS = 12


def band_label(band: int) -> str:
    low, high = 100 * band // BANDS, 100 * (band + 1) // BANDS
    return f"{low}% to {'' if band == BANDS - 1 else 'under '}{high}%"


def span_label(start: datetime, end: datetime, zone: str) -> str:
    return f"{format_time(start, zone)} to {format_time(end, zone)}"


def score_bars(assignment: Assignment, latest: Sequence[Latest]) -> list[Bar]:
    counts = Counter(each.band for each in latest)
    return [
        Bar(band_label(it), counts[it], _url(assignment, band=it), tick=f"{100 * it // BANDS}+")
        for it in range(BANDS)
    ]


def pass_rate_bars(
    assignment: Assignment, rates: Sequence[tuple[int, int, int]], labels: Mapping[int, str]
) -> list[Bar]:
    """`rates` has a test's label, how many pass it, and how many ran it."""
    return [
        Bar(labels[id], passed / ran, _url(assignment, failed=id), f"{passed:,} of {ran:,} pass")
        for id, passed, ran in rates
    ]


def count_bars(
    assignment: Assignment, fact: str, counts: Sequence[tuple[int, int]], labels: Mapping[int, str]
) -> list[Bar]:
    return [Bar(labels[id], count, _url(assignment, **{fact: id})) for id, count in counts]


def time_bars(assignment: Assignment, stretches: Sequence[Stretch]) -> list[Bar]:
    zone, bars, last_day = assignment.course.time_zone, [], None
    for at, (start, end, count) in enumerate(stretches):
        clock, tick = on_the_clock(start, zone), ""
        if at % ceil(len(stretches) / MAX_TICKS) == 0:
            day = f"{clock.day} {clock:%b}" if clock.date() != last_day else ""
            tick = day if end - start > DAY * 0.75 else f"{clock:%H:%M} {day}"
            last_day = clock.date()
        url = _url(assignment, since=int(start.timestamp()), until=int(end.timestamp()))
        bars.append(Bar(span_label(start, end, zone), count, url, tick=tick))
    return bars


def _url(assignment: Assignment, **choice: Any) -> str:
    return url_for("dashboard.submissions", assignment=assignment, **choice)
