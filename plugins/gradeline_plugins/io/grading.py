"""Grades the submission's program on some cases."""

from collections.abc import Sequence

from gradeline_sdk import (
    NOT_COMPILED,
    Context,
    Outcome,
    Programs,
    Verdict,
    declare_expected,
    decode,
    share_passed,
    tally,
)

from .cases import Case
from .judging import result
from .options import IoOptions
from .running import candidates, run_cases

MOST_DECLARED_BYTES = 2000


def grade_cases(context: Context, cases: Sequence[Case], options: IoOptions) -> Outcome:
    declare_expected(context, lambda: {case.name: _expected(case) for case in cases})
    programs = context.find(Programs) or Programs(compiled=False)
    if found := candidates(programs, options.program):
        program, tests = run_cases(context, found, cases, options)
        summary = tally(tests)
        if found[1:]:
            summary += f" Your upload has several programs, and {program.names[0]} was graded."
    else:
        summary = no_program(programs, options.program)
        # Failed one by one, so that other steps that feed validity keep their share of it.
        tests = tuple(result(case, Verdict.ERROR, summary) for case in cases)
    return Outcome(
        fraction=share_passed(tests),
        summary=summary,
        tests=tests,
        visibility=options.visibility,
        ran=bool(found),
    )


def _expected(case: Case) -> list[str]:
    outputs = (case.output or b"", *case.expected_files.values())
    return [decode(it[:MOST_DECLARED_BYTES]) for it in outputs]


def no_program(programs: Programs, name: str | None) -> str:
    if not programs.compiled:
        return NOT_COMPILED.summary
    if name and programs.found:
        names = ", ".join(program.names[0] for program in programs.found[:5])
        return f"This did not run, because no program called {name} compiled. You have: {names}."
    return "This did not run, because your code has no program to start. Check that it has a main."
