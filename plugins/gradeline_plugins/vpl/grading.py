"""Runs the cases, and takes off each failure's grade reduction."""

import shlex
from collections.abc import Iterator
from contextlib import closing
from textwrap import indent, shorten

from gradeline_sdk import (
    Budget,
    Completed,
    Context,
    GraderError,
    Limit,
    Outcome,
    Program,
    Programs,
    Runs,
    SuiteOptions,
    TestResult,
    Verdict,
    Visibility,
    declare_expected,
    explain_stop,
    set_up,
)
from pydantic import Field

from .cases import Case, read_cases
from .matching import accepts, describe

CASES = "vpl_evaluate.cases"
OUTPUT_MB = 0.25
SHOWN_CHARACTERS = 2000
SIGNALS = range(129, 160)


class VplOptions(SuiteOptions):
    cases: str = f"reference/{CASES}"
    """The file of cases, as VPL has it."""
    maximum_grade: float = Field(default=10, gt=0)
    """The activity's maximum grade in VPL. A reduction in points is a share of this."""
    variation: str = ""
    """Cases that name a variation run only if it is this one."""
    program: str | None = None
    """The file or class to run, if a submission has several programs."""
    visibility: Visibility = Visibility.HINTS
    """What students see. Of a case with a fail message they never see more than that."""


def usable_cases(content: bytes, variation: str = "") -> list[Case]:
    """Raises GraderError for whatever would fail every student."""
    cases = [each for each in read_cases(content) if each.variation in ("", variation.lower())]
    if not cases:
        raise GraderError("Every case is of a variation. Set `variation` to one of them.")
    for case in cases:
        if case.program:
            raise GraderError(f"The case {case.title!r} has `program to run`, which can't be done.")
        if not case.outputs and case.exit_code is None:
            raise GraderError(f"The case {case.title!r} has neither an output nor an exit code.")
        for expected in case.outputs:
            accepts(expected, "")
    return cases


def grade(context: Context, options: VplOptions) -> Outcome:
    try:
        cases = usable_cases(context.assignment_file(options.cases), options.variation)
    except GraderError as error:
        raise GraderError(f"{options.cases}: {error}") from None
    found = (context.find(Programs) or Programs()).found
    wanted = (options.program or "").lower()
    programs = [it for it in found if not wanted or wanted in map(str.lower, it.names)]
    ready = set_up(context, programs[0]) if programs else "It has no program that can be run."
    tests = [
        TestResult(
            name=f"Test {number}: {case.title}" if case.title else f"Test {number}",
            status=Verdict.ERROR,
            weight=_share(case, len(cases), options.maximum_grade),
            hint=case.fail_message or case.title,
            visibility=_visibility(case, options.visibility),
        )
        for number, case in enumerate(cases, 1)
    ]
    pairs = list(zip(tests, cases, strict=True))
    declare_expected(context, lambda: {test.name: case.outputs for test, case in pairs})
    if isinstance(ready, str):
        summary = f"Your upload could not be run. {shorten(ready, 500)}"
        return Outcome(
            fraction=0,
            summary=summary,
            tests=tuple(tests),
            ran=False,
            visibility=options.visibility,
        )
    tests = [*_judged(context, ready, cases, tests, options)]
    failed = [test for test in tests if test.status != Verdict.PASSED]
    return Outcome(
        fraction=max(0, 1 - sum(test.weight for test in failed)),
        summary=f"{len(tests) - len(failed)} of {len(tests)} cases pass.",
        tests=tuple(tests),
        visibility=options.visibility,
    )


def _share(case: Case, count: int, maximum: float) -> float:
    if case.reduction is None:
        return 1 / count
    return case.reduction / (100 if case.is_percent else maximum)


def _visibility(case: Case, of_step: Visibility) -> Visibility:
    is_shown = of_step in (Visibility.VISIBLE, Visibility.HINTS)
    return Visibility.HINTS if case.fail_message and is_shown else of_step


def _judged(
    context: Context,
    program: Program,
    cases: list[Case],
    tests: list[TestResult],
    options: VplOptions,
) -> Iterator[TestResult]:
    seconds_left = options.total_seconds
    # The open cases first, and each kind in a sandbox of its own, so that none tells of another.
    for visibility in Visibility:
        with closing(Runs(context, context.project, program, options)) as runs:
            for case, test in zip(cases, tests, strict=True):
                if test.visibility != visibility:
                    continue
                done = Completed(exit_code=1, limit=Limit.CPU)
                if (seconds := min(options.test_seconds, seconds_left)) > 0:
                    budget = Budget(cpu_seconds=seconds, output_mb=OUTPUT_MB)
                    done = runs.run(case.arguments, case.input.encode(), {}, (), budget)
                    seconds_left -= seconds if done.limit is Limit.WALL else done.cpu_seconds
                yield test.model_copy(update=_verdict(case, done, options))


def _verdict(case: Case, done: Completed, options: VplOptions) -> dict[str, object]:
    # VPL gives the program a terminal, where errors and output are one stream.
    printed = (done.stdout + done.stderr).decode(errors="replace").replace("\r", "")
    if not done.limit and done.exit_code == case.exit_code:
        return {"status": Verdict.PASSED}
    if done.limit or done.exit_code in SIGNALS:
        status, message = explain_stop(done, options.test_seconds, options.memory_mb)
    elif any(accepts(expected, printed) for expected in case.outputs):
        return {"status": Verdict.PASSED}
    elif case.outputs:
        heading, _, text = describe(case.outputs[0]).partition("\n")
        status, message = Verdict.FAILED, f"The output is not right. {heading}\n{_shown(text)}"
    else:
        status = Verdict.FAILED
        message = f"The program ended with exit status {done.exit_code}, not {case.exit_code}."
    given = [f"Arguments: {shlex.join(case.arguments)}"] if case.arguments else []
    given += [f"Input:\n{_shown(case.input)}"] if case.input else []
    message = "\n\n".join([message, *given])
    return {"status": status, "message": message, "output": printed[-SHOWN_CHARACTERS:]}


def _shown(text: str) -> str:
    """Indented, so that no line of it is taken for a line of a diff."""
    return indent(text[:SHOWN_CHARACTERS].rstrip(), "  ") + "…" * (len(text) > SHOWN_CHARACTERS)
