"""Checks that the model still passes with a part of the time that each step allows."""

from dataclasses import replace

from ..assignments.assignment import Assignment, ChainStep
from ..rehearsals.steps import settings_of
from .report import Case, Check, Difference, Status, found, place

AMPLE, LEAST = 4, 2
"""How many times the model's need a limit should be, and must be."""


def check_limits(case: Case) -> Check:
    steps = list(case.graded_steps())
    indexes = [index for index, step, _ in steps if time_limits(step)]
    unchecked = tuple(
        f"{place(index, step)} has no time limit among its options."
        for index, step, first in steps
        if first.tests and index not in indexes
    )
    if not indexes:
        return found(Status.UNCHECKED, "No step has a time limit among its options.")
    if case.progress.checks["repeats"].status is Status.FAILED:
        return found(Status.UNCHECKED, "This needs results that are the same from run to run.")
    return _headroom(case, indexes).model_copy(update={"unchecked": unchecked})


def time_limits(step: ChainStep) -> dict[str, float]:
    """An allowance for starting up only adds to another limit."""
    return {
        name: value
        for name, value in settings_of(step).items()
        if name.endswith("_seconds") and name != "startup_seconds"
        if isinstance(value, int | float) and value > 0
    }


def _headroom(case: Case, indexes: list[int]) -> Check:
    def lost_with(divisor: int) -> list[Difference]:
        return case.again(indexes, changed=_tightened(case.assignment, divisor))

    if not (tight := lost_with(AMPLE)):
        return found(Status.PASSED, "The model needs under a quarter of each time limit.")
    # Once may be a hiccup of the machine.
    if lost_with(LEAST) and (tighter := lost_with(LEAST)):
        message = (
            "The model needs over half of a time limit, so right code will fail on a slower "
            "machine. Raise the limit. With half the time:"
        )
        return found(Status.FAILED, message, _explained(tighter))
    message = (
        "The model needs over a quarter of a time limit, and a student's right code may be "
        "slower. With a quarter of the time:"
    )
    return found(Status.REMARK, message, _explained(tight))


def _explained(differences: list[Difference]) -> list[str]:
    def limits(step: ChainStep) -> str:
        return ", ".join(f"{name} = {value:g}" for name, value in time_limits(step).items())

    return [f"{it.text} ({limits(it.step)})" if it.step else it.text for it in differences]


def _tightened(assignment: Assignment, divisor: int) -> Assignment:
    def tightened(step: ChainStep) -> ChainStep:
        fields = step.plugin.schema(step.use).get("properties", {})
        options = dict(step.options)
        for name, value in time_limits(step).items():
            field = next(iter(fields[name].get("anyOf", ())), fields[name])
            part = -(-value // divisor) if field.get("type") == "integer" else value / divisor
            options[name] = max(part, field.get("minimum", 0))
        return replace(step, options=options)

    return replace(assignment, steps=tuple(map(tightened, assignment.steps)))
