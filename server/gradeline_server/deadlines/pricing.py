"""What one submission gains and loses by its time and by its number. Pure."""

from dataclasses import dataclass, field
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
    points: float = 0
    """The sum of the lines."""
    late_days: int = 0
    """How many of the term's it spends, if it is the one that counts."""
    late: bool = False

    def applied_to(self, score: float) -> float:
        """It may be below 0: the floor comes last, after any manual points."""
        return round(score + self.points, 2) if self.points else score


FREE = Price()


@dataclass(frozen=True, slots=True)
class Tariff:
    """An assignment's rules, for those who have one schedule."""

    policy: Policy
    schedule: Schedule
    zone: str = "UTC"
    _known: dict[tuple[bool, int, int, int, float], Price] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )
    """A class has thousands of submissions, and few different prices."""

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
        units = late_days = 0
        late = due_at is not None and moment > due_at and moment > due_at + policy.grace
        if due_at and late:
            start = due_at + policy.grace
            if late_days_left > 0 and self.takes_late_days:
                needed = begun_since(start, moment, "day", self.zone)
                late_days = min(needed, late_days_left, policy.max_late_days or needed)
                start = later(start, late_days * DAY, self.zone)
            if policy.late_penalty:
                units = begun_since(start, moment, policy.late_penalty.unit, self.zone)
        elif due_at and policy.early_bonus:
            units = whole_until(due_at, moment, policy.early_bonus.unit, self.zone)
        excess = max(0, attempt - allowed) if allowed and policy.excess_penalty else 0
        if not (late or units or excess):
            return FREE
        key = (late, units, late_days, excess, max_score)
        if key not in self._known:
            self._known[key] = self._worded(*key)
        return self._known[key]

    def _worded(
        self, late: bool, units: int, late_days: int, excess: int, max_score: float
    ) -> Price:
        policy, lines = self.policy, []
        if late and (rule := policy.late_penalty):
            label = f"Late by {quantity(units, rule.unit)}"
            if late_days:
                label = f"Still {label.lower()} after using {quantity(late_days, 'late day')}"
            lines.append(Line("late", label, -_points(rule, units, max_score, begun=True)))
        if not late and (rule := policy.early_bonus):
            label = f"Early by {quantity(units, rule.unit)}"
            lines.append(Line("early", label, _points(rule, units, max_score, begun=False)))
        if policy.excess_penalty:
            label = f"{quantity(excess, 'attempt')} over the {self.schedule.attempts} allowed"
            points = _points(policy.excess_penalty, excess, max_score, begun=True)
            lines.append(Line("excess", label, -points))
        total = sum(line.points for line in lines)
        return Price(tuple(line for line in lines if line.points), total, late_days, late)


def _points(rule: Rate, units: int, max_score: float, *, begun: bool) -> float:
    """A penalty counts each stretch of units that has `begun`, a bonus only whole ones."""
    stretches = -(-units // rule.every) if begun else units // rule.every
    amount = Decimal(str(rule.amount)) * stretches
    if rule.cap:
        amount = min(amount, Decimal(str(rule.cap)))
    if rule.percent:
        amount *= Decimal(str(max_score)) / 100
    return float(amount.quantize(CENT, ROUND_HALF_UP))
