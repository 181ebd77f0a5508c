"""The steps `PREFIX.student-tests` and `PREFIX.coverage`, which measure a student's own tests."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from pydantic import Field

from ..context import Context
from ..results import Counter, Factor, FileCoverage, Outcome, Verdict, share_passed
from ..steps import Step
from ..suite import SuiteOptions, SuiteRun
from ..variants import Variant
from .language import FileChoice, Language
from .shared import NOT_COMPILED, tally, usable_build

PLURALS = {"method": "methods", "line": "lines", "branch": "branches"}


class CoverageOptions(FileChoice):
    metric: Literal[
        "method", "line", "branch", "method+branch", "line+branch", "method+line+branch"
    ] = "line"
    """What is counted; `+` adds counts up. By `branch`, code with none is counted by line."""
    goal: float = Field(default=100, gt=0, le=100)
    """The percentage that earns the whole step."""


def student_tests_step(language: Language[Any, Any, Any]) -> Step[SuiteOptions]:
    def run(context: Context, options: SuiteOptions) -> Outcome:
        if not (build := usable_build(context, language.build_type)):
            return NOT_COMPILED
        suite = language.student_tests(context, build, options)
        context.publish(SuiteRun(data=suite.data))
        tests = tuple(suite.tests.values())
        own = tuple(test for test in tests if test.weight)
        if any(test.status != Verdict.SKIPPED for test in own):
            summary = tally(own)
        elif own:
            summary = "All of your tests were skipped. See why below, and upload again."
        else:
            summary = "No tests of your own were found. Write some, and upload them with your code."
        if len(own) < len(tests):
            summary += " The tests that came with the assignment are shown too, but don't count."
        return Outcome(
            fraction=share_passed(tests), summary=summary, tests=tests, findings=suite.findings
        )

    return Step(
        name=f"{language.prefix}.student-tests",
        title="Your tests",
        description="Runs the student's own tests. Its fraction is the share that pass.",
        options=SuiteOptions,
        run=run,
        factor=Factor.CORRECTNESS,
        publishes=(SuiteRun,),
        needs=(language.build_type,),
        prepare=language.prepare_runner,
    )


def coverage_step(
    language: Language[Any, Any, Any],
    own_options: type[CoverageOptions] = CoverageOptions,
    measure: Callable[[Context, Any, SuiteRun, Any], list[FileCoverage]] | None = None,
) -> Step[CoverageOptions]:
    """A language that has options of its own also gives the way to measure under them."""

    def run(context: Context, options: CoverageOptions) -> Outcome:
        if not (build := usable_build(context, language.build_type)):
            return NOT_COMPILED
        given = context, build, context.find(SuiteRun) or SuiteRun()
        measured = measure(*given, options) if measure else language.coverage(*given)
        if variant := context.find(Variant):
            measured = [own for file in measured for own in variant.coverage(file)]
        return coverage_outcome(measured, options)

    return Step(
        name=f"{language.prefix}.coverage",
        title="Coverage",
        description="Measures how much of the student's code their own tests run.",
        options=own_options,
        run=run,
        factor=Factor.COMPLETENESS,
        needs=(language.build_type, SuiteRun),
    )


def coverage_outcome(measured: Iterable[FileCoverage], options: CoverageOptions) -> Outcome:
    files = tuple(file for file in measured if options.counts(file.file))
    metric = options.metric if _sum(files, options.metric).total else "line"
    counter = _sum(files, metric)
    if not counter.total:
        return Outcome(fraction=0, summary="None of your files has code that counts here.")
    percent = 100 * counter.covered / counter.total
    *others, last = (PLURALS[each] for each in metric.split("+"))
    counted = f"{', '.join(others)} and {last}" if others else last
    summary = f"Your tests ran {counter.covered} of {counter.total} {counted}."
    if options.goal < 100:
        summary += f" The goal is {options.goal:g}%."
    return Outcome(fraction=min(percent / options.goal, 1), summary=summary, coverage=files)


def _sum(files: tuple[FileCoverage, ...], metric: str) -> Counter:
    counters = [
        file.counters[each] for file in files for each in metric.split("+") if each in file.counters
    ]
    return Counter(
        covered=sum(counter.covered for counter in counters),
        total=sum(counter.total for counter in counters),
    )
