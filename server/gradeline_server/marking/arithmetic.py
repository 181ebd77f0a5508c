"""What a sheet's marks add up to, as pure functions."""

from collections.abc import Iterable
from typing import NamedTuple

from gradeline_feedback import Reader, format_points

from ..mends.effects import Effect


class Line(NamedTuple):
    label: str
    points: float


class Subtotal(NamedTuple):
    """The marks of one category, or of none."""

    category: str | None
    cap: float | None
    deducted: float
    """Not negative, and before the cap."""
    credited: float


class ManualTotal(NamedTuple):
    """What grading by hand adds to one submission's automatic score."""

    out_of: float = 0
    """The `manual_points` of the version that graded it."""
    lines: tuple[Line, ...] = ()
    """They add up to `points + waived`. None counts until the sheet is finished."""
    points: float = 0
    waived: float = 0
    """Points back from waivers."""
    finished: bool = False
    stale: bool = False
    """Another of the team's submissions has marks that nobody has looked at for this one."""
    started: bool = False
    released: bool = False
    follows_release: bool = False
    """Another of the team's submissions has released marks."""
    mend: Effect | None = None
    """That of a mended copy, which is in `lines` and `points`."""

    @property
    def complete(self) -> bool:
        """Until then, the score is provisional."""
        return not self.stale and (self.finished or not (self.out_of or self.started))

    def shown(self, *, staff: bool) -> "ManualTotal":
        """A student can't even tell from it whether staff have begun on this submission."""
        if staff:
            return self
        if not self.released:
            return ManualTotal(self.out_of, stale=self.follows_release)
        return self._replace(stale=False, started=False, follows_release=False)

    def hides_score_from(self, reader: Reader) -> bool:
        """Whether a mended copy's score is withheld, as the original's may not be."""
        return self.mend is not None and not reader.counts_total(self.mend.visibility)

    def added_to(self, automatic_score: float) -> float:
        return max(0.0, round(automatic_score + self.points + self.waived, 2))


def lines_of(out_of: float, subtotals: Iterable[Subtotal]) -> list[Line]:
    """Work starts with all the manual points. A cap limits deductions, and no extra credit."""
    lines = [Line("Manual points", out_of)] if out_of else []
    credit = 0.0
    for category, cap, deducted, credited in subtotals:
        credit += credited
        label, cost = category or "Deductions", round(deducted, 2)
        if cap is not None and cost > cap:
            lines.append(Line(f"{label} (capped at {format_points(cap)})", 0 - cap))
        elif cost:
            lines.append(Line(label, -cost))
    if credit:
        lines.append(Line("Extra credit", round(credit, 2)))
    return lines


def lines_for(mend: Effect | None) -> list[Line]:
    if mend is None or not mend.gain:
        return []
    cost = [Line("Deduction for mending", -mend.deduction)] if mend.deduction else []
    return [Line("Gained by a mended copy", mend.gain), *cost]


def sum_of(lines: Iterable[Line]) -> float:
    return round(sum(line.points for line in lines), 2) + 0.0
