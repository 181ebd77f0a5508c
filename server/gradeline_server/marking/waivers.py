"""Finding what a waiver is for in any result, and what the result is worth without it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import isclose

from gradeline_pipeline import rescored
from gradeline_sdk import Finding, Result, StepResult, share_left

from ..database import storable
from .models import Kind, Mark

Position = tuple[int, int]
"""The index of a step, and of a finding in it."""


def identity(step: StepResult, finding: Finding) -> dict[str, str]:
    return {"use": step.use, "rule": storable(finding.rule), "message": storable(finding.message)}


def matched(result: Result, marks: Iterable[Mark]) -> dict[int, Position]:
    """The finding of each waiver that still has one, by the mark's id.

    A regrade may reword a finding or rename its rule, so one of the two is enough, on its line.
    """
    waivers = [mark for mark in marks if mark.kind == Kind.WAIVER and not mark.set_aside]
    if not waivers:
        return {}
    free: dict[tuple[str, int | None], dict[Position, dict[str, str]]] = defaultdict(dict)
    for step_index, step in enumerate(result.steps):
        for index, finding in enumerate(step.findings):
            free[finding.file, finding.line][step_index, index] = identity(step, finding)
    found: dict[int, Position] = {}
    for keys in (("use", "rule", "message"), ("use", "message"), ("use", "rule")):
        for mark in waivers:
            wanted, here = mark.finding, free[mark.file, mark.first_line]
            if mark.id in found or not wanted or not wanted[keys[-1]]:
                continue
            alike = (at for at, it in here.items() if all(it[key] == wanted[key] for key in keys))
            if position := next(alike, None):
                found[mark.id] = position
                del here[position]
    return found


def forgiven(result: Result, waived: Mapping[int, Position]) -> Result:
    """With the score that it has after the waivers. The findings stay, and so what they hide."""
    if not waived:
        return result
    positions = set(waived.values())
    steps = []
    for step_index, step in enumerate(result.steps):
        kept = tuple(it for at, it in enumerate(step.findings) if (step_index, at) not in positions)
        is_priced = isclose(step.fraction, share_left(step.findings), abs_tol=1e-6)
        if is_priced and len(kept) < len(step.findings):
            step = step.model_copy(update={"fraction": share_left(kept)})
        steps.append(step)
    return rescored(result, steps)


def points_back(result: Result, marks: Iterable[Mark]) -> float:
    return _gain(result, matched(result, marks))


def points_back_beside(
    original: Result, copy: Result, mended_points: float, marks: Collection[Mark]
) -> float:
    """On top of what a mended copy adds, which already has the waived findings that it removed."""
    waived, in_copy = matched(original, marks), matched(copy, marks)
    before, after = _identities(original), _identities(copy)
    # Mending may move a finding, so a waiver takes any like it, unless that many are gone.
    gone = Counter(before.values()) - Counter(after.values())
    for mark_id in sorted(waived.keys() - in_copy.keys()):
        wanted, taken = before[waived[mark_id]], set(in_copy.values())
        if gone[wanted]:
            gone[wanted] -= 1
        elif free := [at for at, it in after.items() if it == wanted and at not in taken]:
            in_copy[mark_id] = free[0]
    return max(_gain(copy, in_copy), round(_gain(original, waived) - mended_points, 2))


def _identities(result: Result) -> dict[Position, tuple[str, ...]]:
    return {
        (step_index, index): tuple(identity(step, finding).values())
        for step_index, step in enumerate(result.steps)
        for index, finding in enumerate(step.findings)
    }


def _gain(result: Result, waived: Mapping[int, Position]) -> float:
    return max(0.0, round((forgiven(result, waived).score or 0) - (result.score or 0), 2))
