"""What one submission gains and loses by its time and by its number. Pure."""

from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

from .clock import DAY, begun_since, later, whole_until
from .policy import Policy, Rate
from .schedule import Schedule
from .wording import quantity

CENT = Decimal("0.01")


class Line(NamedTuple):
    """One step of a grade's arithmetic. A penalty's points are negative."""

    kind: Literal["early", "late", "excess"]
    label: str
    points: float


class Price(NamedTuple):
    lines: tuple[Line, ...] = ()
    late_days: int = 0
    """How many of the term's it spends, if it is the one that counts."""
    late: bool = False

    def applied_to(self, score: float) -> float:
        """It may be below 0: the floor comes last, after any manual points."""
        return round(score + sum(line.points for line in self.lines), 2) if self.lines else score


FREE = Price()


@dataclass(frozen=True, slots=True)
class Tariff:
    """An assignment's rules, for one team."""

    policy: Policy
    schedule: Schedule
    zone: str = "UTC"

    @property
    def takes_late_work(self) -> bool:
        due_at, closes_at = self.schedule.due_at, self.schedule.closes_at
        return bool(due_at and closes_at and closes_at > due_at + self.policy.grace)

    @property
    def takes_late_days(self) -> bool:
        return self.takes_late_work and self.policy.max_late_days != 0

    def price(
        self, moment: datetime, attempt: int, max_score: float, late_days_left: int = 0
    ) -> Price:
        """For the team's `attempt`th attempt, from 1, which arrived at that moment."""
        policy, due_at, allowed = self.policy, self.schedule.due_at, self.schedule.attempts
        lines, late_days = [], 0
        late = due_at is not None and moment > due_at and moment > due_at + policy.grace
        if due_at and late:
            start = due_at + policy.grace
            if late_days_left > 0 and self.takes_late_days:
                needed = begun_since(start, moment, "day", self.zone)
                late_days = min(needed, late_days_left, policy.max_late_days or needed)
                start = later(start, late_days * DAY, self.zone)
            if rule := policy.late_penalty:
                units = begun_since(start, moment, rule.unit, self.zone)
                label = f"Late by {quantity(units, rule.unit)}"
                label += f", after {quantity(late_days, 'late day')}" if late_days else ""
                lines.append(Line("late", label, -_points(rule, units, max_score, begun=True)))
        elif due_at and (rule := policy.early_bonus):
            units = whole_until(due_at, moment, rule.unit, self.zone)
            label = f"Early by {quantity(units, rule.unit)}"
            lines.append(Line("early", label, _points(rule, units, max_score, begun=False)))
        if policy.excess_penalty and allowed and attempt > allowed:
            label = f"{quantity(attempt - allowed, 'attempt')} over the {allowed} allowed"
            points = _points(policy.excess_penalty, attempt - allowed, max_score, begun=True)
            lines.append(Line("excess", label, -points))
        if not (lines or late):
            return FREE
        return Price(tuple(line for line in lines if line.points), late_days, late)


def _points(rule: Rate, units: int, max_score: float, *, begun: bool) -> float:
    """A penalty counts each stretch of units that has `begun`, a bonus only whole ones."""
    stretches = -(-units // rule.every) if begun else units // rule.every
    amount = Decimal(str(rule.amount)) * stretches
    if rule.cap:
        amount = min(amount, Decimal(str(rule.cap)))
    if rule.percent:
        amount *= Decimal(str(max_score)) / 100
    return float(amount.quantize(CENT, ROUND_HALF_UP))
