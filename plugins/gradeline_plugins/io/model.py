"""Takes expected output from the model solution."""

from contextlib import closing

from gradeline_sdk import Completed, Context, GraderError, Program, Programs, Project, Runs, set_up

from .cases import Case, Cases
from .judging import bad_ending, printed
from .options import IoOptions
from .running import candidates, run_case

EXTRA_TIME = 3
"""A limit that the model only just keeps must not turn into a fault on a busy day."""


def with_models_output(context: Context, cases: Cases, options: IoOptions) -> Cases:
    project, program = models_program(context, options)
    with closing(Runs(context, project, program, options)) as runs:
        return Cases(all=tuple(_completed(case, runs, options) for case in cases.all))


def models_program(context: Context, options: IoOptions) -> tuple[Project, Program]:
    """The model solution, and its program, set up."""
    if (project := context.model) is None:
        raise GraderError("For the expected output, the assignment needs a solution/ folder.")
    programs = context.find_for_model(Programs) or Programs()
    found = candidates(programs, options.program)
    if not programs.compiled:
        raise GraderError("The model solution does not compile.")
    if not found:
        raise GraderError(f"The model solution has no program {options.program or 'to run'}.")
    if found[1:]:
        names = ", ".join(program.names[0] for program in found)
        raise GraderError(f"The model solution has several programs ({names}). Set `program`.")
    if isinstance(program := set_up(context, found[0]), str):
        raise GraderError(f"The model solution could not be built.\n{program}")
    return project, program


def _completed(case: Case, runs: Runs, options: IoOptions) -> Case:
    if case.output is not None and len(case.expected_files) == len(case.output_files):
        return case
    done = run_case(runs, case, options.test_seconds * EXTRA_TIME)
    check_models_ending(case, done, options)
    files = {path: done.files[path] for path in case.output_files} | case.expected_files
    output = done.stdout if case.output is None else case.output
    return case.model_copy(update={"output": output, "expected_files": files})


def check_models_ending(case: Case, done: Completed, options: IoOptions) -> None:
    if failure := bad_ending(case, done, options):
        raise GraderError(
            f"The model solution fails the case {case.name}. {failure[1]}\n{printed(done)}".strip()
        )
