"""Runs the author's own tests, and those that came with the assignment."""

from dataclasses import replace

from gradeline_sdk import Context, SuiteOptions, SuiteRun

from .build import NativeBuild
from .diagnostics import readable
from .repair import Cut
from .runs import Runner, Unbuilt, working_files


def student_tests(context: Context, build: NativeBuild, options: SuiteOptions) -> SuiteRun:
    """The run's data is the options, and then the counters of each process."""
    runner = Runner(
        context=context,
        build=build,
        options=options,
        files=working_files(context.project),
        mode="measured",
        describe_cut=_describe_cut,
        describe_absent=_describe_absent,
    )
    own = runner.run(build.own_suites)
    # Provided tests run apart, so that they add nothing to the student's coverage.
    given = replace(runner, mode="plain").run(build.provided_suites)
    tests = {id: it.model_copy(update={"weight": 1, "hint": ""}) for id, it in own.tests.items()}
    tests |= {id: it.model_copy(update={"weight": 0}) for id, it in given.tests.items()}
    data = (options.model_dump_json(), *own.data)
    return SuiteRun(tests=tests, data=data, findings=own.findings + given.findings)


def _describe_cut(cut: Cut) -> Unbuilt:
    return {"message": f"This test could not be compiled: {readable(cut.causes[0].message)[:500]}"}


def _describe_absent(name: str) -> Unbuilt:
    return {"message": f"This test needs {name}, which is defined in no file that compiles."}
