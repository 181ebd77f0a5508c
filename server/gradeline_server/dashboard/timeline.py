"""An assignment's submissions over time, in stretches of the course's own clock."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import count, pairwise
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    SQLColumnExpression,
    and_,
    column,
    func,
    select,
    values,
)
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..database import UtcDateTime
from ..submissions.models import Submission, Team
from ..times import moments_at, on_the_clock
from .latest import team_ids

MAX_STRETCHES = 24
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Stretch(NamedTuple):
    start: datetime
    end: datetime
    """The first moment that is not in it."""
    submissions: int


def edges_of(first: datetime, last: datetime, zone: str) -> list[datetime]:
    """Round times of the clock, from one at or before `first` to one after `last`."""
    begin, end = on_the_clock(first, zone), on_the_clock(last, zone)
    length = next(each for each in _lengths() if end - begin < each * (MAX_STRETCHES - 1))
    midnight = datetime.combine(begin.date(), time())
    edges: list[datetime] = []
    for step in count():
        # A change of the clocks skips or repeats an hour.
        edges = sorted({*edges, *moments_at(midnight + step * length, zone)[:1]})
        if edges[-1] > last:
            break
    return edges[sum(each <= first for each in edges) - 1 :]


def timeline_of(session: Session, assignment: Assignment) -> list[Stretch]:
    own = sent_by_students(session, assignment)
    times = select(Submission.submitted_at).where(own).limit(1)
    first = session.scalar(times.order_by(Submission.submitted_at))
    last = session.scalar(times.order_by(Submission.submitted_at.desc()))
    if first is None or last is None:
        return []
    spans = list(pairwise(edges_of(first, last, assignment.course.time_zone)))
    columns = column("number", Integer), column("since", UtcDateTime), column("until", UtcDateTime)
    rows = [(number, *span) for number, span in enumerate(spans)]
    table = values(*columns, name="spans").data(rows).cte("stretches")
    within = select(func.count()).where(own, sent_between(table.c.since, table.c.until))
    counts = select(within.correlate(table).scalar_subquery()).order_by(table.c.number)
    found = session.scalars(counts.select_from(table))
    return [Stretch(*span, number) for span, number in zip(spans, found, strict=True)]


def sent_by_students(session: Session, assignment: Assignment) -> ColumnElement[bool]:
    """It names the teams to leave out, which are few, so that the index of times does the rest."""
    teams = select(Team.id).filter_by(assignment_id=assignment.id)
    others = session.scalars(teams.where(Team.id.not_in(team_ids(assignment)))).all()
    return and_(Submission.assignment_id == assignment.id, Submission.team_id.not_in(others))


def sent_between(
    start: datetime | SQLColumnExpression[datetime], end: datetime | SQLColumnExpression[datetime]
) -> ColumnElement[bool]:
    return and_(Submission.submitted_at >= start, Submission.submitted_at < end)


def _lengths() -> Iterator[timedelta]:
    yield from (HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY)
    yield from (7 * DAY * 2**doublings for doublings in count())
