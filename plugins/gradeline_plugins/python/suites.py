"""Runs tests, and puts their results in terms of the student's files."""

from collections.abc import Iterable, Mapping
from typing import Any

from gradeline_sdk import (
    Context,
    Files,
    Project,
    SuiteOptions,
    SuiteRun,
    TestResult,
    Verdict,
    run_suite,
)

from .build import Module, PythonBuild
from .commands import test_runner
from .explain import explain_exception

WORK, REFERENCE = "work/", "reference/"
"""The runner knows a module by one of these and its path."""
UNLOADED = "file:"
"""What a test is missing if its own file could not be loaded."""
FEW_TESTS = 60
"""With more, running the two suites side by side saves more time than one runner does."""


def student_tests(context: Context, build: PythonBuild, options: SuiteOptions) -> SuiteRun:
    project = context.project
    modules, files = keyed(WORK, build.modules), working_files(project, build)
    given = [WORK + path for path in build.modules if path in project.provided]
    own = [key for key in modules if key not in given]
    measured, shares = build.code_files(), has_few_tests(build)
    run = run_modules(context, build, modules, own, files, options, measured, hand_on=shares)
    tests = {id: it.model_copy(update={"weight": 1, "hint": ""}) for id, it in run.tests.items()}
    # Provided tests run apart, so that they add nothing to the student's coverage.
    apart = run_modules(context, build, modules, given, files, options)
    tests |= {id: test.model_copy(update={"weight": 0}) for id, test in apart.tests.items()}
    return SuiteRun(
        tests={id: test.model_copy(update={"missing": ()}) for id, test in tests.items()},
        data=run.data,
    )


def has_few_tests(build: PythonBuild) -> bool:
    return sum(len(module.tests) for module in build.modules.values()) <= FEW_TESTS


def keyed(side: str, modules: Mapping[str, Module]) -> dict[str, Module]:
    return {side + path: module for path, module in modules.items()}


def working_files(project: Project, build: PythonBuild) -> dict[str, bytes]:
    return {**project.own, **project.provided, **build.recoded, **project.data}


def run_modules(
    context: Context,
    build: PythonBuild,
    modules: Mapping[str, Module],
    chosen: Iterable[str],
    files: Files,
    options: SuiteOptions,
    measured: Iterable[str] = (),
    *,
    hand_on: bool = False,
    take_over: bool = False,
) -> SuiteRun:
    """Runs the tests in the chosen modules."""
    units = {_unit_id(key): key for key in chosen if modules[key].tests}
    if not units:
        return SuiteRun()
    sent = {"role", "bytecode", "problem", "tests"}
    request: dict[str, Any] = {
        "modules": {key: it.model_dump(mode="json", include=sent) for key, it in modules.items()},
        "units": units,
        "expected": build.expected,
        "measured": list(measured),
        "test_seconds": options.test_seconds,
        "stay": hand_on,
    }
    runner = test_runner(context, build.options.packages, options)
    run = run_suite(context, runner, request, files, options, take_over=take_over)
    tests: dict[str, TestResult] = {}
    for id, test in run.tests.items():
        restated = _restated(test, build)
        tests |= _each_of(id, restated, modules[units[id]]) if id in units else {id: restated}
    return SuiteRun(tests=tests, data=run.data)


def _unit_id(key: str) -> str:
    return key.partition("/")[2].removesuffix(".py").replace("/", "\\")


def _each_of(unit: str, failure: TestResult, module: Module) -> dict[str, TestResult]:
    """A file that could not be loaded counts for as many tests as it has."""
    failure = failure.model_copy(update={"missing": failure.missing or (UNLOADED,)})
    tests = {}
    for inner in module.tests:
        group, _, name = inner.rpartition("/")
        names = {"name": name, "hint": name, "group": group or failure.group}
        tests[f"{unit}/{inner}"] = failure.model_copy(update=names)
    return tests


def _restated(test: TestResult, build: PythonBuild) -> TestResult:
    if test.status == Verdict.PASSED:
        return test
    trace = tuple(frame for frame in test.trace if frame.file in build.sources)
    at_import = any(frame.function == "<module>" for frame in trace)
    message = explain_exception(test.message, at_import=at_import)
    return test.model_copy(update={"trace": trace, "message": message})
