"""All that the rules make of one team's attempts, whatever the time and the reader. Pure."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from .choosing import Attempt, Candidate, candidates, choose, for_credit, used
from .pricing import Tariff


class Reckoning(NamedTuple):
    for_credit: Sequence[Attempt]
    candidates: Sequence[Candidate]
    chosen: Candidate | None
    used: int
    ungraded: int
    grader_errors: int
    struck_out: Collection[int]
    visibilities: frozenset[str | None]


class Attempts(tuple[Attempt, ...]):
    """In the order of their numbers. They never change, so they keep their last reckoning."""

    last: tuple[Tariff, int, Reckoning] | None = None

    @cached_property
    def latest_at(self) -> datetime | None:
        return max((each.submitted_at for each in self), default=None)


def reckon(attempts: Sequence[Attempt], tariff: Tariff, late_days_left: int) -> Reckoning:
    if not isinstance(attempts, Attempts):
        return _reckon(attempts, tariff, late_days_left)
    last = attempts.last
    if last is None or last[0] is not tariff or last[1] != late_days_left:
        last = attempts.last = tariff, late_days_left, _reckon(attempts, tariff, late_days_left)
    return last[2]


def visibilities_of(attempts: Sequence[Attempt]) -> frozenset[str | None]:
    return frozenset(
        {it.visibility for it in attempts if it.score is not None and not it.no_credit}
    )


def _reckon(attempts: Sequence[Attempt], tariff: Tariff, late_days_left: int) -> Reckoning:
    kept = for_credit(attempts, tariff)
    among = candidates(kept, tariff, late_days_left)
    statuses = [each.status for each in kept]
    struck_out: Collection[int] = ()
    if len(kept) < len(attempts):
        struck_out = {it.id for it in attempts if not it.no_credit} - {it.id for it in kept}
    return Reckoning(
        kept,
        among,
        choose(among, tariff.policy.counting),
        len(used(kept)),
        statuses.count(None),
        statuses.count("grader_error"),
        struck_out,
        visibilities_of(kept),
    )
