"""Spending the term's late days, assignment after assignment. Pure."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .choosing import Attempt
from .pricing import Tariff
from .reckoning import reckon


class Work(NamedTuple):
    """One team's attempts at one assignment."""

    team_id: int
    user_ids: Sequence[int]
    attempts: Sequence[Attempt]
    tariff: Tariff


class Spending(NamedTuple):
    available: int
    """What the team had when its turn came."""
    spent: dict[int, int]
    """By member."""


def spend(
    in_order: Iterable[Work],
    budget_of: Callable[[int], int],
    is_unknown: Callable[[Work], bool] = lambda work: False,
) -> dict[int, Spending]:
    """By team. A team has as many as its richest member, and each pays as many as they have.

    Where it must stay unknown which submission counts, the dearest is charged.
    """
    gone: Counter[int] = Counter()
    found = {}
    for work in in_order:
        left = {user_id: budget_of(user_id) - gone[user_id] for user_id in work.user_ids}
        available = max(left.values())
        reckoning = reckon(work.attempts, work.tariff, available)
        if is_unknown(work):
            days = max((each.price.late_days for each in reckoning.candidates), default=0)
        else:
            days = reckoning.chosen.price.late_days if reckoning.chosen else 0
        spent = {user_id: min(days, own) for user_id, own in left.items()}
        gone.update(spent)
        found[work.team_id] = Spending(available, spent)
    return found
