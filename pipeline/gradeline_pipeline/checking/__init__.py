"""Finds out whether an assignment is sound, one short stage at a time."""

from collections.abc import Callable

from ..assignments.assignment import Assignment
from ..rehearsals.rehearser import Rehearser
from .hints import check_hints
from .limits import check_limits
from .marks import check_model, check_starter
from .mutants import check_mutants
from .report import TITLES, Case, Check, Progress, Soundness, Status
from .steadiness import check_order, check_repeats

__all__ = ["DEFAULT_RUNS", "TITLES", "Check", "Progress", "Soundness", "Status", "advance"]

DEFAULT_RUNS = 5
STAGES: dict[str, Callable[[Case], Check]] = {
    "starter": check_starter,
    "repeats": check_repeats,
    "order": check_order,
    "limits": check_limits,
    "hints": check_hints,
    "mutants": check_mutants,
}


def advance(
    rehearser: Rehearser, assignment: Assignment, progress: Progress, runs: int = DEFAULT_RUNS
) -> Progress:
    """Does the next stage. `runs` is how often the tests are repeated, and how often shuffled."""
    name = progress.next_stage
    assert name
    if not assignment.steps:
        check = Check(status=Status.UNCHECKED, message="This assignment has no steps to run.")
    elif name == "model":
        check, progress = check_model(rehearser, assignment)
    elif progress.model is None and name != "starter":
        check = Check(status=Status.UNCHECKED, message="This needs a model that can be graded.")
    else:
        check = STAGES[name](Case(rehearser, assignment, progress, runs))
    return progress.model_copy(update={"checks": {**progress.checks, name: check}})
