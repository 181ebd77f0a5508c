"""The step `PREFIX.mutation`: how many small changes to a student's code their tests notice."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import floor
from typing import Any

from pydantic import Field

from ..base import Frozen
from ..context import Context
from ..errors import GraderError
from ..files import Files, decode
from ..results import Factor, Finding, Outcome
from ..standard.language import FileChoice
from ..standard.shared import NOT_COMPILED, count
from ..steps import Step
from ..suite import SuiteOptions
from ..variants import Variant
from .hunting import Hunt
from .lab import Judgement, Lab, spread
from .language import Subject, Testable, Work
from .wording import out_of_time, unused_tests

SHARE_OF_MODEL = 0.9
"""A student's code can have more mutants that change nothing than the model has."""
GOAL_WITHOUT_MODEL = 0.8


class MutationOptions(FileChoice, SuiteOptions):
    goal: float | None = Field(default=None, gt=0, le=100)
    """The percentage of mutants that earns the whole step. By default, nine tenths of what the
    model's own tests catch of the model's, or 80 if it has none."""
    max_mutants: int = Field(default=400, ge=1, le=10_000)
    """If the code has more, so many are taken, evenly spaced."""


class Goal(Frozen):
    share: float


def mutation_step(language: Testable[Any, Any]) -> Step[MutationOptions]:
    def goal(lab: Lab, options: MutationOptions) -> float:
        if options.goal:
            return options.goal / 100
        key = f"{language.prefix}:{lab.context.find(language.compile_options)}:{options}"
        return lab.context.cached(key, Goal, lambda: _goal_from_model(lab, options)).share

    def prepare(context: Context, options: MutationOptions) -> None:
        with suppress(GraderError):  # Each result reports it.
            goal(Lab(language, context, options), options)
        language.prepare_runner(context, options)

    def run(context: Context, options: MutationOptions) -> Outcome:
        lab = Lab(language, context, options)
        if not (submission := lab.submission()):
            return NOT_COMPILED
        subject, total, judgement = _mutate(lab, submission, context.find(Variant), options)
        found = judgement.hunt
        needed = max(floor(round(goal(lab, options) * total, 6)), 1)
        if total:
            fraction = min(len(found.caught) / needed, 1)
            opening = (
                f"Your tests noticed {len(found.caught)} of {count(total, 'small change')} "
                f"to your code. Full marks need {needed}."
            )
        else:
            tested = {test for check in judgement.vetting.checks for test in check.tests}
            fraction = float(bool(tested - set(judgement.idle)))
            opening = "Your code has nothing in it that could be changed to try your tests."
        compiled = _share_compiled(submission, judgement, options)
        sentences = (
            opening,
            *unused_tests(judgement, "your code", named=True),
            *out_of_time(len(found.untried), "change", options.total_seconds),
            *(["Code that does not compile counts as untested."] if compiled < 1 else []),
        )
        findings = tuple(_findings(subject, found, context.files, enough=fraction == 1))
        return Outcome(fraction=fraction * compiled, summary=" ".join(sentences), findings=findings)

    return Step(
        name=f"{language.prefix}.mutation",
        title="Changes that your tests notice",
        description="Makes small changes to the student's code, one at a time. Its fraction is "
        "the share that their tests catch, divided by the goal.",
        options=MutationOptions,
        run=run,
        factor=Factor.COMPLETENESS,
        needs=(language.build_type,),
        prepare=prepare,
    )


def _mutate(
    lab: Lab, work: Work[Any], variant: Variant | None, options: MutationOptions
) -> tuple[Subject, int, Judgement]:
    """If the work is a variant, only its author's own lines count."""
    subject = lab.subject(work, mutated=True)
    counted = [
        index
        for index, mutant in enumerate(subject.mutants)
        if options.counts(mutant.file) and (not variant or variant.origin(mutant.file, mutant.line))
    ]
    chosen = spread(counted, options.max_mutants)
    return subject, len(chosen), lab.mutation(work, subject, chosen)


def _goal_from_model(lab: Lab, options: MutationOptions) -> Goal:
    if not lab.context.model:
        return Goal(share=GOAL_WITHOUT_MODEL)
    # The model meets the rules that a student does, or the goal could be out of a student's reach.
    model = replace(lab.model(), trusted=False)
    _, total, judgement = _mutate(lab, model, lab.context.find_for_model(Variant), options)
    found = judgement.hunt
    if not total or not judgement.inspection.tests:
        return Goal(share=GOAL_WITHOUT_MODEL)
    if found.untried or not found.caught:
        reasons = (
            *unused_tests(judgement, "the model", named=True),
            *out_of_time(len(found.untried), "mutant", options.total_seconds),
        )
        raise GraderError(
            f"The model's own tests caught {len(found.caught)} of its {count(total, 'mutant')}, "
            f"which gives no goal. Mend them, or set `goal`. {' '.join(reasons)}".strip()
        )
    return Goal(share=SHARE_OF_MODEL * len(found.caught) / total)


def _share_compiled(work: Work[Any], judgement: Judgement, options: MutationOptions) -> float:
    """By size. A file that doesn't compile has no mutants, and breaking it must gain nothing."""
    paths = filter(options.counts, judgement.inspection.code_files)
    sizes = {path: len(work.project.own[path]) for path in paths}
    lost = sum(size for path, size in sizes.items() if path in work.build.broken)
    return 1 - lost / sum(sizes.values()) if lost else 1


def _findings(subject: Subject, found: Hunt, files: Files, *, enough: bool) -> Iterator[Finding]:
    """One for each mutant that tests ran and missed, and one for each line that none ran."""
    paths = {subject.mutants[it.mutant].file for it in found.missed}
    lines = {path: decode(files[path]).split("\n") for path in paths}
    told: set[tuple[str, int]] = set()
    for target in sorted(found.missed | found.unreached):
        mutant = subject.mutants[target.mutant]
        finding = Finding(
            file=mutant.file,
            line=mutant.line,
            severity="note" if enough else "warning",
            rule="UnnoticedChange",
            message=f"With {mutant.change} here, all your tests still pass.",
            explanation="Find a case where that change gives a wrong result, and write a test "
            "that checks it. A few changes make no difference, and the goal allows for those.",
        )
        if target in found.missed:
            source_line = lines[mutant.file][mutant.line - 1][:1000]
            yield finding.model_copy(update={"column": mutant.column, "source_line": source_line})
        elif (mutant.file, mutant.line) not in told:
            told.add((mutant.file, mutant.line))
            explanation = "No passing test with an assertion runs this code. Write one that does."
            yield finding.model_copy(update={"rule": "UntestedChange", "explanation": explanation})
