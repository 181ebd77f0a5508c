"""Grades a program, in any language, by what it writes for given input."""

from typing import Any

from gradeline_sdk import (
    Context,
    Factor,
    Outcome,
    Programs,
    Step,
    hookimpl,
)

from .cases import Cases, read_cases
from .checker import Checker
from .generated import generated_tests
from .grading import grade_cases
from .model import with_models_output
from .options import IoOptions
from .performance import performance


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
    return grade_cases(context, _cases(context, options).all, options)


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


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [tests, generated_tests, performance]
