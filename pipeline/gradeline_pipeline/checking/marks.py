"""Checks what the model solution and the starter earn."""

from collections.abc import Iterator

from gradeline_sdk import Result, Verdict
from gradeline_sdk.examining.conditions import Expectations

from ..assignments.assignment import Assignment
from ..assignments.reader import read_upload
from ..errors import RejectedUpload
from ..rehearsals.rehearser import Rehearser
from ..rehearsals.steps import is_reference
from ..rehearsals.verdicts import label, percent
from .report import Case, Check, Progress, Status, found, place

DOUBTFUL_SHARE = 0.5
MOST_MESSAGE_CHARACTERS = 300


def check_model(rehearser: Rehearser, assignment: Assignment) -> tuple[Check, Progress]:
    if assignment.solution is None:
        message = "Nothing shows that full marks can be had. Put a model solution in solution/."
        return found(Status.FAILED, message), Progress()
    expectations: dict[int, Expectations] = {}
    result = rehearser.grade(assignment, assignment.solution, expectations=expectations)
    if result.status != "graded":
        return found(Status.FAILED, "The model can't be graded.", [result.message]), Progress()
    earns, losses = f"The model earns {_marks(assignment, result)}", _losses(assignment, result)
    if not _is_full(assignment, result):
        check = found(Status.FAILED, f"{earns}. Mend it, or the step that it fails.", losses)
    elif doubts := list(losses):
        check = found(Status.REMARK, f"{earns}, but not all is well with it.", doubts)
    else:
        check = found(Status.PASSED, f"{earns}.")
    kept = result.model_copy(update={"sources": ()})
    return check, Progress(model=kept, expectations=expectations)


def check_starter(case: Case) -> Check:
    assignment = case.assignment
    if not assignment.starter:
        return found(Status.UNCHECKED, "There is no starter/.")
    try:
        files = read_upload(list(assignment.starter.items()), assignment)
    except RejectedUpload as rejection:
        return found(Status.PASSED, "As it is, it would be rejected.", [str(rejection)])
    result = case.rehearser.grade(assignment, files)
    if result.status != "graded":
        return found(Status.FAILED, "The starter can't be graded.", [result.message])
    earns, most = f"The starter earns {_marks(assignment, result)}", _most(assignment)
    if not most:
        return found(Status.UNCHECKED, "The steps give no points.")
    if _is_full(assignment, result):
        advice = "Take the solution out of it, or add tests that it fails."
        return found(Status.FAILED, f"{earns}, with no work. {advice}")
    pairs = zip(assignment.steps, result.steps, strict=True)
    if {its.fraction for step, its in pairs if is_reference(step)} == {1}:
        advice = "That is right only if the task is to test it, or to tidy it."
        return found(Status.REMARK, f"{earns}, but passes every reference test. {advice}")
    if (result.score or 0) > DOUBTFUL_SHARE * most:
        return found(Status.REMARK, f"{earns}, which is more than half.")
    return found(Status.PASSED, f"{earns}.")


def _most(assignment: Assignment) -> float:
    return round(assignment.max_score - assignment.manual_points, 2)


def _is_full(assignment: Assignment, result: Result) -> bool:
    if not _most(assignment):
        return all(step.fraction == 1 for step in result.steps)
    return (result.score or 0) >= _most(assignment)


def _marks(assignment: Assignment, result: Result) -> str:
    automatic = " that steps give" if assignment.manual_points else ""
    return f"{result.score:g} of {_most(assignment):g} points{automatic}"


def _losses(assignment: Assignment, result: Result) -> Iterator[str]:
    for index, (step, its) in enumerate(zip(assignment.steps, result.steps, strict=True)):
        where = place(index, step)
        if its.fraction < 1:
            yield f"{where} gives {percent(its.fraction)}. {its.summary}".strip()
            for it in its.findings:
                yield f"{where}: {it.file}{f', line {it.line}' if it.line else ''}: {it.message}"
        for test in its.tests:
            if test.status != Verdict.PASSED and (is_reference(step) or its.fraction < 1):
                message = " ".join(test.message.split())[:MOST_MESSAGE_CHARACTERS]
                yield f"{where}: {label(test)}: {test.status}. {message}".strip()
