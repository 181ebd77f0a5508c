"""The one filter between a result and its reader.

It is an allow-list: a report is built field by field from what the reader may see, so a field that
is added to a result stays secret until it is named here.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

from gradeline_sdk import (
    Attachment,
    Finding,
    Printout,
    Result,
    StepResult,
    TestResult,
    Verdict,
    Visibility,
)

from .report import Report, ShownAttachment, ShownStep, ShownTest

MAX_HINTS = 3
GRADER_ERROR_FOR_STUDENTS = (
    "It isn't your fault, and it didn't cost you an attempt. "
    "Try again later, or ask your course's staff."
)

Part = TypeVar("Part", TestResult, Finding, Attachment, Printout)


@dataclass(frozen=True)
class Reader:
    """Who reads a report, and when."""

    staff: bool
    after_due: bool = False
    scores_withheld: bool = False
    """The assignment keeps back its total, and every step that bears on it."""
    released: bool = False
    """Staff have released the assignment's results."""

    def sees(self, visibility: Visibility) -> bool:
        """Whether this reader sees such a thing whole."""
        return (
            self.staff
            or visibility == Visibility.VISIBLE
            or (visibility == Visibility.AFTER_DUE and self.after_due)
            or (visibility == Visibility.AFTER_RELEASE and self.released)
        )

    def counts(self, visibility: Visibility) -> bool:
        """Whether this reader may learn how such a thing scored."""
        return self.sees(visibility) or visibility == Visibility.HINTS

    def counts_total(self, visibility: Visibility) -> bool:
        return self.counts(visibility) and (self.staff or not self.scores_withheld)


def score_visibility(result: Result) -> Visibility:
    """When students see the total. Store it beside the score, for `visible_score`."""
    return _strictest(map(_fraction_visibility, result.steps))


def visible_score(score: float | None, visibility: Visibility, reader: Reader) -> float | None:
    """The score as the reader's report would give it, without loading the result."""
    return score if reader.counts_total(visibility) else None


def report_for(result: Result, reader: Reader) -> Report:
    """All that this reader may see of the result, and nothing else."""
    if reader.scores_withheld and not reader.staff:
        result = result.model_copy(update={"steps": tuple(map(_waiting, result.steps))})
        reader = replace(reader, after_due=False, released=False)
    graded = result.status == "graded"
    numbers = count(1)
    allowed = result.steps if graded or reader.staff else ()
    steps = tuple(_step(step, reader, numbers) for step in allowed)
    withheld_factors = {step.factor for step in steps if step.withheld}
    visibility = score_visibility(result) if graded else Visibility.VISIBLE
    return Report(
        status=result.status,
        score=visible_score(result.score, visibility, reader) if graded else None,
        max_score=result.max_score,
        factors={
            factor: None if factor in withheld_factors else share
            for factor, share in result.factors.items()
            if graded
        },
        message=_message(result, reader),
        title=result.title,
        view="staff" if reader.staff else "student",
        points=result.points,
        provisional=result.provisional,
        withheld=None if reader.counts_total(visibility) else _not_before_due(visibility),
        steps=steps,
        sources=result.sources,
        other_files=result.other_files,
    )


def _message(result: Result, reader: Reader) -> str:
    if reader.staff or result.status == "rejected":
        return result.message
    return GRADER_ERROR_FOR_STUDENTS if result.status == "grader_error" else ""


def _strictest(visibilities: Iterable[Visibility]) -> Visibility:
    present = set(visibilities)
    withholding = (Visibility.HIDDEN, Visibility.AFTER_RELEASE, Visibility.AFTER_DUE)
    return next((each for each in withholding if each in present), Visibility.VISIBLE)


def _not_before_due(visibility: Visibility) -> Visibility:
    return _strictest((visibility, Visibility.AFTER_DUE))


def _waiting(step: StepResult) -> StepResult:
    """A step that bears on the score, as if all that students see of it were `after-due`."""
    if step.factor is None and step.points is None:
        return step

    def waiting(part: Part) -> Part:
        return part.model_copy(update={"visibility": _not_before_due(_visibility(part, step))})

    names = ("tests", "findings", "attachments", "printouts")
    parts = {name: tuple(map(waiting, getattr(step, name))) for name in names}
    return step.model_copy(update={**parts, "visibility": _not_before_due(step.visibility)})


def _visibility(part: Part, step: StepResult) -> Visibility:
    return part.visibility or step.visibility


def _fraction_visibility(step: StepResult) -> Visibility:
    """A fraction would give away any withheld test or finding that counts toward it."""
    tests = (_visibility(test, step) for test in step.tests if test.weight)
    findings = (_visibility(finding, step) for finding in step.findings if finding.deduction)
    return _strictest((step.visibility, *tests, *findings))


def _step(step: StepResult, reader: Reader, numbers: Iterator[int]) -> ShownStep:
    visibility = _fraction_visibility(step)
    scored = reader.counts(visibility)
    countable = [test for test in step.tests if reader.counts(_visibility(test, step))]
    whole = [test for test in countable if reader.sees(_visibility(test, step))]
    hinted = [test for test in countable if not reader.sees(_visibility(test, step))]
    # A summary tallies the tests or findings, those that carry no weight included.
    summarised = (
        scored
        and len(countable) == len(step.tests)
        and all(reader.counts(_visibility(finding, step)) for finding in step.findings)
    )
    return ShownStep(
        use=step.use,
        title=step.title,
        fraction=step.fraction if scored else None,
        points=step.points,
        earned_points=step.earned_points if scored else None,
        factor=step.factor,
        visibility=step.visibility,
        withheld=None if scored else visibility,
        ran=step.ran if reader.counts(step.visibility) else None,
        summary=step.summary if summarised else "",
        tests_passed=sum(test.status == Verdict.PASSED for test in countable),
        tests_counted=sum(test.status != Verdict.SKIPPED for test in countable),
        tests=(*map(_whole_test, whole), *(_hints(hinted) if step.ran else ())),
        findings=tuple(each for each in step.findings if reader.sees(_visibility(each, step))),
        coverage=step.coverage if reader.sees(step.visibility) else (),
        attachments=tuple(
            ShownAttachment(
                number=next(numbers),
                name=each.name,
                size_bytes=len(each.content),
                content=each.content,
            )
            for each in step.attachments
            if reader.sees(_visibility(each, step))
        ),
        printouts=tuple(each for each in step.printouts if reader.sees(_visibility(each, step))),
        plots=step.plots if reader.sees(step.visibility) else (),
        seed=step.seed if reader.staff else None,
    )


def _whole_test(test: TestResult) -> ShownTest:
    return ShownTest(
        name=test.name,
        status=test.status,
        hint=test.hint,
        missing=test.missing,
        group=test.group,
        weight=test.weight,
        earned_points=test.earned_points,
        message=test.message,
        trace=test.trace,
        output=test.output,
    )


def _hints(tests: list[TestResult]) -> list[ShownTest]:
    """Distinct hints of the failures, those that name a missing method first, then by priority.

    The student's code can steer the way in which a test fails and the order in which tests end,
    and could spell out a hidden input in either. So every hint says "failed", and they are sorted.
    """
    missing: dict[str, set[str]] = {}
    priority: dict[str, int] = {}
    for test in tests:
        if test.status not in (Verdict.PASSED, Verdict.SKIPPED) and (test.hint or test.missing):
            missing.setdefault(test.hint, set()).update(test.missing)
            if (own := test.hint_priority) is not None:
                priority[test.hint] = min(own, priority.get(test.hint, own))
    ordered = sorted(
        missing, key=lambda it: (not missing[it], it not in priority, priority.get(it, 0), it)
    )
    return [
        ShownTest(
            name=hint or "A hidden test",
            status=Verdict.FAILED,
            hint_only=True,
            hint=hint,
            missing=tuple(sorted(missing[hint])),
        )
        for hint in ordered[:MAX_HINTS]
    ]
