"""One student's times and attempts, worked out from all that applies to them. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

from ..times import on_the_clock
from .clock import DAY, later

T = TypeVar("T", int, datetime)


class Terms(NamedTuple):
    """What an assignment or an override says. None is no limit in one, no change in the other."""

    opens_at: datetime | None = None
    due_at: datetime | None = None
    closes_at: datetime | None = None
    attempts: int | None = None
    extends: bool = False
    """Such an override gives way wherever what it overrides has become more generous."""


class Extras(NamedTuple):
    """A standing accommodation."""

    time_percent: int = 0
    days: int = 0
    attempts: int = 0
    late_days: int = 0


NO_TERMS, NO_EXTRAS = Terms(), Extras()


@dataclass(frozen=True, slots=True)
class Schedule:
    """None is no limit. The instant of each time is within it."""

    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    """The last moment to submit for credit: the end of the grace period, unless one is set."""
    attempts: int | None
    close_is_set: bool = False
    """Only a close that staff have set strikes out work that was accepted before they set it."""
    extra_time_percent: int = 0

    def has_opened(self, moment: datetime) -> bool:
        return self.opens_at is None or moment >= self.opens_at

    def is_past_due(self, moment: datetime) -> bool:
        return self.due_at is not None and moment > self.due_at

    def has_closed(self, moment: datetime) -> bool:
        return self.closes_at is not None and moment > self.closes_at

    def takes_nothing_from(self, other: "Schedule") -> bool:
        """Whether its due time, close and attempts are each as generous as the other's."""
        return replace(most_generous([self, other]), opens_at=None, close_is_set=False) == replace(
            self, opens_at=None, close_is_set=False
        )

    def attempts_left(self, used: int) -> int | None:
        return None if self.attempts is None else max(0, self.attempts - used)

    def stretched(self, time_limit: timedelta) -> timedelta:
        """With the student's extra time."""
        return time_limit * (100 + self.extra_time_percent) / 100

    def ending_by(self, end: datetime) -> "Schedule":
        return replace(
            self, due_at=min(end, self.due_at or end), closes_at=min(end, self.closes_at or end)
        )


def resolve(
    base: Terms,
    sections: Sequence[Terms] = (),
    own: Terms = NO_TERMS,
    extras: Extras = NO_EXTRAS,
    *,
    grace: timedelta = timedelta(0),
    zone: str = "UTC",
) -> Schedule:
    """Their own override beats their sections', which beat the assignment. Extras come on top.

    `sections` has the overrides of those of their sections that have one.
    """
    return most_generous(
        _with_extras(_overridden(_overridden(base, section, zone), own, zone), extras, grace, zone)
        for section in sections or (NO_TERMS,)
    )


def most_generous(schedules: Iterable[Schedule]) -> Schedule:
    """The best of each part, for a team or for a student in several sections."""
    first, *others = every = list(schedules)
    if not others:
        return first
    openings = [each.opens_at for each in every if each.opens_at]
    return Schedule(
        opens_at=min(openings) if len(openings) == len(every) else None,
        due_at=highest([each.due_at for each in every]),
        closes_at=highest([each.closes_at for each in every]),
        attempts=highest([each.attempts for each in every]),
        close_is_set=any(each.close_is_set for each in every),
        extra_time_percent=max(each.extra_time_percent for each in every),
    )


def highest(limits: Sequence[T | None]) -> T | None:
    """None, which is no limit, beats all."""
    known = [each for each in limits if each is not None]
    return max(known) if len(known) == len(limits) else None


def _overridden(terms: Terms, override: Terms, zone: str) -> Terms:
    closes_at = override.closes_at or terms.closes_at
    if override.due_at and not override.closes_at and terms.due_at and terms.closes_at:
        # The time for late work follows the due time, and keeps its length.
        window = on_the_clock(terms.closes_at, zone) - on_the_clock(terms.due_at, zone)
        closes_at = max(override.due_at, later(override.due_at, window, zone))
    due_at = override.due_at or terms.due_at
    if due_at and override.closes_at:
        due_at = min(due_at, override.closes_at)
    attempts = override.attempts or terms.attempts
    if override.extends:
        due_at, attempts = highest([due_at, terms.due_at]), highest([attempts, terms.attempts])
        closes_at = due_at and closes_at and max(closes_at, terms.closes_at or due_at)
    return Terms(override.opens_at or terms.opens_at, due_at, closes_at, attempts)


def _with_extras(terms: Terms, extras: Extras, grace: timedelta, zone: str) -> Schedule:
    due_at, closes_at = terms.due_at or terms.closes_at, terms.closes_at
    if due_at:
        due_at = later(due_at, extras.days * DAY, zone)
        closes_at = later(closes_at, extras.days * DAY, zone) if closes_at else due_at
        closes_at = max(closes_at, due_at + grace)
    return Schedule(
        opens_at=terms.opens_at,
        due_at=due_at,
        closes_at=closes_at,
        attempts=terms.attempts and terms.attempts + extras.attempts,
        close_is_set=terms.closes_at is not None,
        extra_time_percent=extras.time_percent,
    )
