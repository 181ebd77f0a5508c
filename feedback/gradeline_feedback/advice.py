"""Picks the one thing to do next. It reads only the report, so it can't give away a secret."""

from collections.abc import Iterator
from dataclasses import dataclass

from gradeline_sdk import Factor, LineState, Verdict

from .report import Report, ShownStep, ShownTest
from .wording import gist, one_line


@dataclass(frozen=True)
class Advice:
    headline: str
    detail: str = ""
    file: str = ""
    line: int | None = None
    done: bool = False


def advice_for(report: Report) -> Advice | None:
    if report.status != "graded" or not report.steps:
        return None
    if advice := next(_candidates(report), None):
        return advice
    if report.practice:
        return Advice(
            "Submit your work",
            "Nothing to fix in what this practice run shows. Only a submission counts.",
        )
    if report.withheld:
        return Advice(
            "Nothing to fix in what you can see",
            "Some checks aren't shown, so read the assignment again and test each thing it asks.",
        )
    return Advice("Nothing to fix", "Every automatic check is satisfied.", done=True)


def _candidates(report: Report) -> Iterator[Advice]:
    """Most urgent first: what stops the code from running, then what costs most."""
    for step in report.steps:
        for error in step.errors:
            yield Advice(
                f"Fix this error: {gist(error.message)}",
                one_line(error.explanation),
                error.file,
                error.line,
            )
    steps = sorted((step for step in report.steps if step.ran is not False), key=_urgency)
    for step in steps:
        for test in step.failures:
            if test.missing:
                yield Advice(
                    f"Add {one_line(test.missing[0])}",
                    "A test needs it, and your code doesn't have it. If you wrote it, compare its "
                    "name and parameters with the assignment, letter by letter.",
                )
    for step in steps:
        yield from _for_step(step)
    for step in report.steps:
        if step.ran is False:
            yield _read_about(step)


def _urgency(step: ShownStep) -> tuple[int, float]:
    lost = 1 - (step.fraction or 0)
    if step.factor:
        return (0 if step.factor == Factor.CORRECTNESS else 1), -lost
    return 2, -lost * (step.points or 0)


def _for_step(step: ShownStep) -> Iterator[Advice]:
    yield from (_for_test(test, step) for test in step.failures)
    if step.fraction is not None and step.fraction < 1:
        counted = (test for test in step.tests if test.weight and test.status != Verdict.SKIPPED)
        if step.factor == Factor.CORRECTNESS and not any(counted):
            yield Advice(
                "Write a test of your own",
                "No test of yours ran, so correctness is 0%, and it multiplies the other factors.",
            )
        yield from _for_coverage(step)
    for finding in sorted(step.findings, key=lambda finding: -finding.deduction):
        if finding.deduction or finding.severity != "note":
            yield Advice(
                one_line(finding.message), one_line(finding.explanation), finding.file, finding.line
            )
    if step.fraction is not None and step.fraction < 1:
        yield _read_about(step)


def _read_about(step: ShownStep) -> Advice:
    return Advice(f"Look at “{one_line(step.title)}” below", one_line(step.summary))


def _for_test(test: ShownTest, step: ShownStep) -> Advice:
    if step.use.endswith(".bug-hunt"):
        return Advice(
            f"Follow this hint: {one_line(test.hint)}",
            "A faulty solution passes all your tests. Write a test that it would fail.",
        )
    if test.hint_only:
        return Advice(
            f"Follow this hint: {one_line(test.hint)}",
            "A hidden test of this fails. Write your own test of it, then fix what that finds.",
        )
    is_own = step.factor == Factor.CORRECTNESS or step.use.endswith(".model-tests")
    whose = "your" if is_own and test.weight else "the"
    headline = f"Find out why {whose} test “{one_line(test.name)}” fails"
    if not test.trace:
        return Advice(headline, gist(test.message))
    return Advice(headline, gist(test.message), test.trace[0].file, test.trace[0].line)


def _for_coverage(step: ShownStep) -> Iterator[Advice]:
    for state, headline, detail in (
        (LineState.UNCOVERED, "Write a test that runs this line", "None of your tests reaches it."),
        (LineState.PARTLY, "Test the other way through this line", "Your tests run part of it."),
    ):
        for file in step.coverage:
            if lines := [line for line, found in file.lines.items() if found == state]:
                yield Advice(headline, f"{detail} A bug could hide there.", file.file, min(lines))
