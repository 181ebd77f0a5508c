"""A student's total in a course, in exact arithmetic, with every step kept for showing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from .grade import Grade, Status, rounded
from .scheme import EVERYTHING, Category, Scheme


@dataclass(frozen=True, slots=True)
class Part:
    """An assignment that has a say in its category."""

    assignment_id: int
    earned: Fraction
    """Its share of its maximum, times its weight."""
    weight: Fraction


@dataclass(frozen=True)
class Subtotal:
    category: Category
    kept: Sequence[Part]
    dropped: Sequence[Part]
    earned: Fraction
    weight: Fraction

    @property
    def percent(self) -> float | None:
        return rounded(float(100 * self.earned / self.weight)) if self.weight else None


@dataclass(frozen=True)
class Total:
    subtotals: Sequence[Subtotal]
    left_out: Mapping[int, str]
    """Why each of the other assignments has no say."""
    weight: float
    """Of the categories that have a score. The total is out of this."""
    percent: float | None
    letter: str
    is_partial: bool
    """Some work that will count has no final grade yet."""

    @cached_property
    def kept(self) -> Mapping[int, Part]:
        return {part.assignment_id: part for each in self.subtotals for part in each.kept}

    @cached_property
    def dropped_ids(self) -> set[int]:
        return {part.assignment_id for each in self.subtotals for part in each.dropped}


def course_total(scheme: Scheme, grades: Mapping[int, Grade]) -> Total:
    """`grades` are by assignment. Only final ones count, so that a total never guesses."""
    parts: dict[str, list[Part]] = {each.name: [] for each in scheme.categories or [EVERYTHING]}
    left_out, is_partial = {}, False
    for id, grade in grades.items():
        category, weight = scheme.category_of(id), scheme.placement_of(id).weight
        if category is None:
            left_out[id] = "In no category"
        elif weight == 0 or not category.weight or not grade.max_score:
            left_out[id] = "Doesn't count toward the total"
        elif grade.score is None or grade.provisional:
            left_out[id] = grade.status.label if grade.score is None else "Provisional"
            is_partial |= grade.status is not Status.EXCUSED
        else:
            score, most = _hundredths(grade.score), _hundredths(grade.max_score)
            worth = most if weight is None else _hundredths(weight)
            part = Part(id, Fraction(score * worth, most * 100), Fraction(worth, 100))
            parts[category.name].append(part)
    subtotals = [_subtotal(each, parts[each.name]) for each in scheme.categories or [EVERYTHING]]
    scored = [(_hundredths(each.category.weight), each) for each in subtotals if each.weight]
    out_of = sum(weight for weight, _ in scored)
    if not out_of:
        return Total(subtotals, left_out, 0, None, "", is_partial)
    share = sum(weight * each.earned / each.weight for weight, each in scored) / out_of
    percent = rounded(float(100 * share))
    return Total(subtotals, left_out, out_of / 100, percent, scheme.letter_for(percent), is_partial)


def _subtotal(category: Category, parts: Sequence[Part]) -> Subtotal:
    """Drops the scores whose loss helps most, and always keeps one.

    With unequal weights these aren't always the lowest percentages: 50 of 100 harms more than 0
    of 1. The best set is the one that leads when each part is measured against that set's own
    share, so ranking and measuring take turns until nothing improves.
    """
    # In whole numbers of one small unit, which is as exact as fractions, and far quicker.
    unit = lcm(100, *(part.earned.denominator for part in parts))
    kept = every = [(_in(unit, part.earned), _in(unit, part.weight), part) for part in parts]
    earned, weight = sum(it[0] for it in kept), sum(it[1] for it in kept)
    drops, dropped = min(category.drop_lowest, len(parts) - 1), every[:0]
    while drops > 0:
        old_earned, old_weight = earned, weight
        ranks = [it[0] * weight - it[1] * earned for it in every]
        ranked = [every[at] for at in sorted(range(len(every)), key=ranks.__getitem__)]
        dropped, kept = ranked[:drops], ranked[drops:]
        earned, weight = sum(it[0] for it in kept), sum(it[1] for it in kept)
        if earned * old_weight == old_earned * weight:
            break
    sums = Fraction(earned, unit), Fraction(weight, unit)
    return Subtotal(category, [it[2] for it in kept], [it[2] for it in dropped], *sums)


def _in(unit: int, amount: Fraction) -> int:
    return amount.numerator * (unit // amount.denominator)


def _hundredths(points: float) -> int:
    return round(points * 100)
