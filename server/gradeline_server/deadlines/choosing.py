"""Which of a team's submissions counts. Pure."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from .policy import Counting
from .pricing import Price, Tariff

FREE_OF_CHARGE = ("grader_error", "rejected")
"""The statuses of a result that give its attempt and its energy back."""


class Attempt(NamedTuple):
    """What the rules need of a submission and its current result. Nothing in it is filtered."""

    id: int
    number: int
    submitted_at: datetime
    status: str | None = None
    """None until it is graded."""
    score: float | None = None
    max_score: float | None = None
    provisional: bool | None = None
    visibility: str | None = None
    no_credit: bool = False
    entered_by_id: int | None = None
    chosen_at: datetime | None = None
    mended_points: float = 0
    """What a mended copy adds. It bears only on which attempt is the best."""


class Candidate(NamedTuple):
    attempt: Attempt
    price: Price


def for_credit(attempts: Sequence[Attempt], tariff: Tariff) -> list[Attempt]:
    """What staff enter for a student is for credit whenever it comes."""
    close = tariff.schedule.closes_at if tariff.schedule.close_is_set else None
    return [
        each
        for each in attempts
        if not each.no_credit
        and (close is None or each.submitted_at <= close or each.entered_by_id)
    ]


def used(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Those that take up an attempt. One that waits for its result does."""
    return [it for it in attempts if not it.no_credit and it.status not in FREE_OF_CHARGE]


def candidates(attempts: Sequence[Attempt], tariff: Tariff, late_days_left: int) -> list[Candidate]:
    """Each that could count, with its price. `attempts` is in the order of their numbers."""
    found, so_far = [], 0
    for each in for_credit(attempts, tariff):
        so_far += each.status not in FREE_OF_CHARGE
        if each.score is not None:
            price = tariff.price(
                each.submitted_at, so_far or 1, each.max_score or 0, late_days_left
            )
            found.append(Candidate(each, price))
    return found


def choose(among: Sequence[Candidate], counting: Counting) -> Candidate | None:
    """Of equal scores, the one that spends fewest late days, and then the latest."""
    if len(among) < 2:
        return among[0] if among else None
    if counting is Counting.CHOSEN:
        picks = [(it.attempt.chosen_at, n) for n, it in enumerate(among) if it.attempt.chosen_at]
        if picks:
            return among[max(picks)[1]]
    if counting is Counting.LAST or all(map(_awaits_all_its_points, among)):
        return among[-1]
    return max(reversed(among), key=_merit)


def _merit(candidate: Candidate) -> tuple[float, int, float]:
    attempt, price = candidate
    net_score = price.applied_to((attempt.score or 0) + attempt.mended_points)
    return max(0, net_score), -price.late_days, net_score


def _awaits_all_its_points(candidate: Candidate) -> bool:
    """Then only penalties would tell two apart, and an on-time draft would beat the real work."""
    attempt = candidate.attempt
    has_points = attempt.score or attempt.mended_points
    return not has_points and (bool(attempt.provisional) or not attempt.max_score)
