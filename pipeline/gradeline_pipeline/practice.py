"""The parts of an assignment that run outside grading: practice steps, and compiling."""

from collections.abc import Callable
from dataclasses import replace

from gradeline_sdk import Factor, Programs, Variant, Visibility, under

from .assignments.assignment import Assignment, ChainStep

SHOWS_OUTPUT = (Factor.CORRECTNESS, Factor.VALIDITY)


def practice_part(assignment: Assignment) -> Assignment | None:
    """The assignment with only its practice steps, or None if it has none."""
    return part_of(assignment, lambda step: step.practice)


def compiling_part(assignment: Assignment) -> Assignment | None:
    """The assignment with only the steps that find programs, or None if it has none."""
    return part_of(assignment, lambda step: Programs.__name__ in step.description.publishes)


def allows_terminal(assignment: Assignment) -> bool:
    """Whether students may run their programs, which can read `provided/` and `data/`.

    Unless the instructor says, they may if that shows them nothing that they couldn't see anyway.
    """
    if assignment.terminal is not None:
        return assignment.terminal
    joined = (*assignment.expected.provided.values(), *under(assignment.files, "data").values())
    return set(joined) <= {b"", *assignment.starter.values()} or any(
        step.visibility is Visibility.VISIBLE and step.description.factor in SHOWS_OUTPUT
        for step in assignment.steps
    )


def part_of(assignment: Assignment, is_wanted: Callable[[ChainStep], bool]) -> Assignment | None:
    """The wanted steps and those that they need, or None if no step is wanted."""
    kept: list[ChainStep] = []
    needed: set[str] = set()
    for step in reversed(assignment.steps):
        if is_wanted(step) or needed.intersection(step.description.publishes):
            kept.insert(0, step)
            needed.update(step.description.needs, [Variant.__name__])
    if not kept:
        return None
    points = assignment.points if any(step.factor for step in kept) else None
    return replace(assignment, steps=tuple(kept), points=points, manual_points=0)
