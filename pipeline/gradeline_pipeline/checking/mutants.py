"""Lists the model's mutants that the reference tests miss."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gradeline_sdk import Examiner, Files, GraderError, Lab, Result, decode, matches
from gradeline_sdk.dialect import line_at
from gradeline_sdk.examining.mutants import Survival, Survivor, survival
from gradeline_sdk.quality.lab import spread
from gradeline_sdk.standard.shared import count

from ..assignments.assignment import Assignment, ChainStep
from ..plugins.installed import installed_tokenisers
from ..rehearsals.steps import (
    examiner_of,
    has_instructors_tests,
    is_reference,
    part_with,
    settings_of,
    suite_options,
)
from .limits import time_limits
from .report import Case, Check, Status, found, place

TRIALS_SECONDS = 60
REGRADINGS_PER_RUN = 3
LOOPING_SECONDS = 2
"""All that a mutant's tests get, if that is enough for the model."""
SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "+": "-", "-": "+"}
SWAPS |= {"&&": "||", "||": "&&", "*": "/", "/": "*", "%": "*", "+=": "-=", "-=": "+="}
OPERATOR = re.compile(r"(?<=[\w)\]] )[-+*/%<>=!&|]{1,2}(?= )|(?<=[\w)\]])(?:[<>=!]=|&&|\|\|)")


def check_mutants(case: Case) -> Check:
    steps = [
        (index, step)
        for index, step, first in case.graded_steps()
        if has_instructors_tests(step, first) and not first.plots
    ]
    if not steps:
        return found(Status.UNCHECKED, "No step runs reference tests.")
    if case.progress.checks["model"].status is Status.FAILED:
        return found(Status.UNCHECKED, "This needs a model that gets full marks.")
    steps = [(index, step) for index, step in steps if is_reference(step)] or steps
    tested = [step for _, step in steps]
    examiner = examiner_of(tested[0])
    unchecked: tuple[str, ...] = ()
    left = Survival()
    if examiner and all(examiner_of(step) is examiner for step in tested):
        try:
            left = _in_trials(case, examiner, tested)
        except GraderError as error:
            unchecked = (f"{place(*steps[0])} could not be run in quick trials: {error}",)
    if not left.tried:
        left = _by_regrading(case, tested)
    if not left.tried:
        check = found(Status.UNCHECKED, "No mutant could be made of the model's files.")
    elif left.survivors:
        message = (
            f"The reference tests miss {len(left.survivors)} of {count(left.tried, 'mutant')}. "
            "Add a test for each that changes what the code does."
        )
        check = found(Status.REMARK, message).model_copy(update={"mutants": left.survivors})
    else:
        check = found(Status.PASSED, f"Of {count(left.tried, 'mutant')}, they miss none.")
    return check.model_copy(update={"unchecked": unchecked})


def _in_trials(case: Case, examiner: Examiner, steps: Sequence[ChainStep]) -> Survival:
    options = suite_options(steps[0], TRIALS_SECONDS)
    folders = dict.fromkeys(settings_of(step)["tests"] for step in steps)
    return case.rehearser.in_place_of(
        steps[0],
        case.assignment,
        case.assignment.solution or {},
        lambda context: survival(Lab(examiner.language, context, options), folders),
    )


def _by_regrading(case: Case, steps: Sequence[ChainStep]) -> Survival:
    """For any step and any language with a tokeniser. Each costs a grading, so there are few."""
    model, part = case.assignment.solution or {}, part_with(case.assignment, steps)
    edits = spread(list(_edits(case, model)), REGRADINGS_PER_RUN * case.runs)
    if edits and _passes(case.rehearser.grade(hurried := _hurried(part), model)):
        part = hurried
    tried, survivors = 0, []
    for mutant, text in edits:
        result = case.rehearser.grade(part, {**model, mutant.file: text.encode()})
        # One that doesn't compile is no mutant.
        pairs = zip(part.steps, result.steps, strict=False)
        tried += all(its.fraction == 1 for step, its in pairs if step.description.publishes)
        survivors += [mutant] if _passes(result) else []
    return Survival(tried=tried, survivors=tuple(survivors))


def _passes(result: Result) -> bool:
    return result.status == "graded" and all(step.fraction == 1 for step in result.steps)


def _hurried(assignment: Assignment) -> Assignment:
    def hurried(step: ChainStep) -> ChainStep:
        limits = {name: min(it, LOOPING_SECONDS) for name, it in time_limits(step).items()}
        return replace(step, options={**step.options, **limits})

    return replace(assignment, steps=tuple(map(hurried, assignment.steps)))


def _edits(case: Case, model: Files) -> Iterator[tuple[Survivor, str]]:
    """Each operator swapped for another. The tokeniser tells which are in comments or strings."""
    covered = {it.file for _, _, first in case.graded_steps() for it in first.coverage}
    for path, content in case.assignment.project(model).own.items():
        tokeniser = next((it for it in installed_tokenisers() if matches(path, it.patterns)), None)
        if not tokeniser or (path not in covered if covered else "test" in path.lower()):
            continue
        text = decode(content)
        words = [word for kind, word, _ in tokeniser.tokenise(text) if kind == "word"]
        for old in spread([it for it in OPERATOR.finditer(text) if it[0] in SWAPS], 100):
            edited = text[: old.start()] + SWAPS[old[0]] + text[old.end() :]
            if words != [word for kind, word, _ in tokeniser.tokenise(edited) if kind == "word"]:
                change = f"`{old[0]}` changed to `{SWAPS[old[0]]}`"
                line, column = (
                    line_at(text, old.start()),
                    old.start() - text.rfind("\n", 0, old.start()),
                )
                yield Survivor(file=path, line=line, column=column, change=change), edited
