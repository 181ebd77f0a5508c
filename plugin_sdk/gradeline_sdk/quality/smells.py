"""The step `PREFIX.test-smells`: tests that look as if they check something, and don't."""

from typing import Any

from ..context import Context
from ..results import Finding, Outcome, share_left
from ..standard.language import StyleOptions
from ..standard.shared import NOT_COMPILED, count, usable_build
from ..standard.style import priced
from ..steps import Step
from .language import Inspection, Smell, Testable, Work
from .wording import NO_TESTS

WORDS = {
    "NoAssertion": (
        "This test has no assertion that can fail, so it passes even if the result is wrong.",
        "Add an assertion that compares what your code gives with what you expect.",
    ),
    "AssertionCannotFail": (
        "This assertion is always true, whatever your code does.",
        "Compare what your code gives with a value that you worked out yourself.",
    ),
    "SwallowedException": (
        "This catches an exception and carries on, so the test passes whether or not one comes.",
        "If you expect the exception, assert that it is thrown. If you don't, don't catch it.",
    ),
}


def smells_step(language: Testable[Any, Any]) -> Step[StyleOptions]:
    def run(context: Context, options: StyleOptions) -> Outcome:
        if not (build := usable_build(context, language.build_type)):
            return NOT_COMPILED
        inspection = language.inspect(context, Work(context.project, build))
        if not inspection.tests:
            return Outcome(fraction=0, summary=NO_TESTS)
        findings = tuple(
            priced(_finding(smell), options)
            for smell in _smells(inspection)
            if options.counts(smell.file)
        )
        summary = f"{count(len(findings), 'finding')}." if findings else "No findings."
        return Outcome(fraction=share_left(findings), summary=summary, findings=findings)

    return Step(
        name=f"{language.prefix}.test-smells",
        title="Tests that check nothing",
        description="Finds tests with no assertion, assertions that can't fail, and swallowed "
        "exceptions. Each finding costs a share of the step, capped for each rule.",
        options=StyleOptions,
        run=run,
        needs=(language.build_type,),
    )


def _smells(inspection: Inspection) -> list[Smell]:
    asserting = inspection.asserting()
    idle = {
        Smell(rule="NoAssertion", file=test.file, line=test.line)
        for test in inspection.tests
        if test.id not in asserting
    }
    return sorted({*idle, *inspection.smells}, key=lambda it: (it.file, it.line, it.rule))


def _finding(smell: Smell) -> Finding:
    message, explanation = WORDS[smell.rule]
    return Finding(
        file=smell.file, line=smell.line, rule=smell.rule, message=message, explanation=explanation
    )
