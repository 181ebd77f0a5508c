"""Submission energy: each submission takes a charge, and one comes back every so often. Pure."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from .policy import Energy


class Charges(NamedTuple):
    left: int
    next_at: datetime | None
    """When one more is back. None if none is missing."""


def charges_at(now: datetime, spent_at: Iterable[datetime], energy: Energy) -> Charges:
    full_at = None
    for moment in sorted(spent_at):
        # A regraded grader error takes its charge after all, but leaves no debt.
        emptiest = moment + energy.charges * energy.recharge
        full_at = min(max(full_at or moment, moment) + energy.recharge, emptiest)
        # Of two uploads at once, the one that arrived later may be stored first.
        now = max(now, moment)
    if full_at is None or full_at <= now:
        return Charges(energy.charges, None)
    missing = -((now - full_at) // energy.recharge)
    return Charges(energy.charges - missing, full_at - (missing - 1) * energy.recharge)
