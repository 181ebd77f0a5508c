"""Checks that the model's results stay the same from run to run, and in any order."""

from gradeline_sdk import Factor
from gradeline_sdk.examining.conditions import DEFAULT_SEED, ORDER_VARIABLE, SEED_VARIABLE
from gradeline_sdk.standard.shared import count

from ..rehearsals.steps import is_reference, settings_of
from .report import Case, Check, Difference, Status, found, place


def check_repeats(case: Case) -> Check:
    """All steps run once more. After that, only those with tests that take little time."""
    for run in range(case.runs):
        indexes = _testing(case) if run else range(len(case.assignment.steps))
        if indexes and (differences := case.again(indexes)):
            message = (
                "The same model got different results, and so would a student's code. "
                "Look for a clock, a race between threads, or a limit that is only just enough."
            )
            return found(Status.FAILED, message, (it.text for it in differences))
    runs = case.runs + 1 if _testing(case) else 2
    return found(Status.PASSED, f"{count(runs, 'run')} gave the same results.")


def check_order(case: Case) -> Check:
    indexes = _testing(case)
    own_order = [
        f"{place(index, step)} runs its tests itself, so it may have kept their order and seeds."
        for index, step, _ in case.graded_steps()
        if index in indexes and "test_seconds" not in settings_of(step)
    ]
    if not indexes:
        return found(Status.UNCHECKED, "No step has tests to shuffle.")
    if case.progress.checks["repeats"].status is Status.FAILED:
        return found(Status.UNCHECKED, "This needs results that are the same from run to run.")
    check = _shuffled(case, indexes)
    if check.status is Status.PASSED and len(own_order) == len(indexes):
        check = found(Status.UNCHECKED, "No step lets the grader choose the order of its tests.")
    return check.model_copy(update={"unchecked": tuple(own_order)})


def _shuffled(case: Case, indexes: list[int]) -> Check:
    doubts: list[Difference] = []
    for run in range(case.runs):
        # Reversing swaps every pair of tests, which no few shuffles are sure to do.
        order = {ORDER_VARIABLE: str(run) if run else "reversed"}
        differences = case.again(indexes, order | {SEED_VARIABLE: str(DEFAULT_SEED + 1 + run)})
        if faults := [it for it in differences if _reaches_students(it)]:
            message = (
                "The results depend on the order of the tests, so one failure can cause others. "
                "Give each test its own objects and files."
                if any(map(_reaches_students, case.again(indexes, order)))
                else "The results depend on unseeded random numbers, so right code can fail. "
                "Make each test pass for any numbers, or give the code a seed."
            )
            return found(Status.FAILED, message, (it.text for it in faults))
        doubts += differences
    if doubts:
        message = "The model's own tests depend on their order or on chance. That costs no student."
        return found(Status.REMARK, message, (it.text for it in doubts))
    runs = count(case.runs, "run")
    return found(Status.PASSED, f"{runs} in another order, with another seed, changed nothing.")


def _testing(case: Case) -> list[int]:
    """A step with plots measures, and takes long over it."""
    return [
        index
        for index, step, first in case.graded_steps()
        if not first.plots
        and (
            is_reference(step)
            or (first.tests and step.description.factor is not Factor.COMPLETENESS)
        )
    ]


def _reaches_students(difference: Difference) -> bool:
    step = difference.step
    if step is None or is_reference(step):
        return True
    return step.description.factor is None
