"""Grades a program, in any language, by what it writes for given input."""

from gradeline_sdk import (
    NOT_COMPILED,
    Context,
    Factor,
    Outcome,
    Programs,
    Step,
    Verdict,
    share_passed,
    tally,
)

from .cases import Cases, read_cases
from .checker import Checker
from .judging import result
from .model import with_models_output
from .options import IoOptions
from .running import candidates, run_cases


def _cases(context: Context, options: IoOptions) -> Cases:
    def read() -> Cases:
        cases = read_cases(context.assignment_files(options.tests), options)
        return with_models_output(context, cases, options) if options.expected == "model" else cases

    return context.cached(options.model_dump_json(), Cases, read)


def _prepare(context: Context, options: IoOptions) -> None:
    _cases(context, options)
    if options.checker:
        Checker(context, options).install()


def _run(context: Context, options: IoOptions) -> Outcome:
    cases = _cases(context, options).all
    programs = context.find(Programs) or Programs(compiled=False)
    if found := candidates(programs, options.program):
        program, tests = run_cases(context, found, cases, options)
        summary = tally(tests)
        if found[1:]:
            summary += f" Your upload has several programs, and {program.names[0]} was graded."
    else:
        summary = _no_program(programs, options.program)
        # Failed one by one, so that other steps that feed validity keep their share of it.
        tests = tuple(result(case, Verdict.ERROR, summary) for case in cases)
    return Outcome(
        fraction=share_passed(tests),
        summary=summary,
        tests=tests,
        visibility=options.visibility,
        ran=bool(found),
    )


def _no_program(programs: Programs, name: str | None) -> str:
    if not programs.compiled:
        return NOT_COMPILED.summary
    if name and programs.found:
        names = ", ".join(program.names[0] for program in programs.found[:5])
        return f"This did not run, because no program called {name} compiled. You have: {names}."
    return "This did not run, because your code has no program to start. Check that it has a main."


tests = Step(
    name="io.tests",
    title="Input and output",
    description="Runs the program on each case. Its fraction is the weighted share that pass.",
    options=IoOptions,
    run=_run,
    factor=Factor.VALIDITY,
    needs=(Programs,),
    prepare=_prepare,
)
