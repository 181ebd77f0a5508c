"""The step `PREFIX.model-tests`. All that it takes from the run is one status for each test."""

from contextlib import suppress
from typing import Any

from pydantic import Field

from ..context import Context
from ..errors import GraderError
from ..results import Factor, Frame, Outcome, TestResult, Verdict, Visibility, share_passed
from ..standard.shared import NOT_COMPILED, count
from ..steps import Step
from ..suite import SuiteOptions
from .bench import Status
from .lab import Lab
from .language import Subject, Testable, WrittenTest
from .wording import INTROSPECTION, NO_TESTS

VERDICTS: dict[Status | None, tuple[Verdict, str]] = {
    Status.PASSED: (Verdict.PASSED, ""),
    Status.FAILED: (
        Verdict.FAILED,
        "This test fails on a correct solution, so it expects something that the assignment "
        "doesn't say. Read the assignment again, and work out the expected result by hand. "
        "If the test passes on your code, your code may have the same mistake.",
    ),
    Status.SKIPPED: (Verdict.SKIPPED, "This test was skipped, so it doesn't count here."),
    Status.MISSING: (
        Verdict.SKIPPED,
        "This test uses something of your own that the assignment doesn't ask for, such as a "
        "helper method. That is fine, but it doesn't count here.",
    ),
    Status.BARRED: (Verdict.SKIPPED, f"A test that uses {INTROSPECTION} doesn't count here."),
    None: (
        Verdict.TIMEOUT,
        "The tests together used up their CPU time before this one could run. "
        "Make your slowest tests quicker.",
    ),
}


class ModelTestsOptions(SuiteOptions):
    named: int = Field(default=10, ge=1)
    """The most tests that are named for failing or being left out. The rest are only counted."""


def model_tests_step(language: Testable[Any, Any]) -> Step[ModelTestsOptions]:
    def model(lab: Lab) -> Subject:
        key = f"{language.prefix}:{lab.context.find(language.compile_options)}"
        return lab.context.cached(key, Subject, lambda: lab.subject(lab.model()))

    def prepare(context: Context, options: ModelTestsOptions) -> None:
        language.prepare_runner(context, options)
        with suppress(GraderError):  # Each result reports it.
            model(Lab(language, context, options))

    def run(context: Context, options: ModelTestsOptions) -> Outcome:
        lab = Lab(language, context, options)
        if not (submission := lab.submission()):
            return NOT_COMPILED
        inspection, (statuses,) = lab.cross(submission, [model(lab)])
        tests = tuple(_result(test, statuses.get(test.id)) for test in inspection.tests)
        return Outcome(
            fraction=share_passed(tests),
            summary=_summary(tests),
            tests=rationed(tests, options.named),
            pooled=False,
        )

    return Step(
        name=f"{language.prefix}.model-tests",
        title="Your tests on a correct solution",
        description="Runs the student's tests on the model solution. Its fraction is the share "
        "that pass, of those that can run there.",
        options=ModelTestsOptions,
        run=run,
        factor=Factor.VALIDITY,
        needs=(language.build_type,),
        prepare=prepare,
    )


def _result(test: WrittenTest, status: Status | None) -> TestResult:
    verdict, message = VERDICTS[status]
    trace = (Frame(file=test.file, line=test.line, function=test.name),) if message else ()
    return TestResult(
        name=test.name, group=test.group, status=verdict, message=message, trace=trace
    )


def rationed(tests: tuple[TestResult, ...], most: int) -> tuple[TestResult, ...]:
    """Each verdict is an answer about the model, and a student can write thousands of tests."""
    notable = [at for at, test in enumerate(tests) if test.status != Verdict.PASSED]
    if len(notable) <= most:
        return tests
    named = sorted(notable, key=lambda at: tests[at].status == Verdict.SKIPPED)[:most]
    return tuple(
        test if at in named else test.model_copy(update={"visibility": Visibility.HINTS})
        for at, test in enumerate(tests)
    )


def _summary(tests: tuple[TestResult, ...]) -> str:
    left_out = sum(test.status == Verdict.SKIPPED for test in tests)
    passed = sum(test.status == Verdict.PASSED for test in tests)
    if not tests:
        return NO_TESTS
    if left_out == len(tests):
        return (
            "None of your tests could run on a correct solution. "
            "Write some that use only what the assignment names."
        )
    summary = f"{passed} of {count(len(tests) - left_out, 'test')} passed on a correct solution."
    return summary + (f" {count(left_out, 'other test')} did not count." if left_out else "")
