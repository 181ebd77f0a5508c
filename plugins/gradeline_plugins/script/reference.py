"""Holds a run of the instructor's tests to the list that the model solution gives."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gradeline_sdk import Context, GraderError, Project, TestResult, ToolReport, Verdict

from .options import ReferenceOptions
from .running import Ran, run_on

NOT_REACHED = TestResult(name="", status=Verdict.ERROR, message="The run ended before this test.")
SKIPPED = {"status": Verdict.FAILED, "message": "The tested code skipped this test."}


def run_reference(context: Context, options: ReferenceOptions) -> Ran:
    listed: tuple[TestResult, ...] = ()
    if model := context.model:
        key = options.model_dump_json()
        listed = context.cached(key, ToolReport, lambda: _list(context, model, options)).tests
    ran = run_on(context, context.project, options)
    report = ran.report or ToolReport()
    if listed:
        tests = tuple(_as_listed(listed, report.tests))
    elif report.tests:
        # The tested code could spell out hidden input in a hint.
        tests = tuple(_unskipped(test).model_copy(update={"hint": ""}) for test in report.tests)
    else:
        return ran
    return replace(ran, report=report.model_copy(update={"tests": tests}))


def _list(context: Context, model: Project, options: ReferenceOptions) -> ToolReport:
    ran = run_on(context, model, options)
    if ran.report is None or ran.done.limit:
        problem = f"It ran into the {ran.done.limit} limit." if ran.done.limit else ran.problem
        raise GraderError(f"The tests fail to run on the model solution. {problem}\n{ran.output}")
    counts = any(test.weight and test.status != Verdict.SKIPPED for test in ran.report.tests)
    if ran.report.fraction is None and not counts:
        raise GraderError(f"No reference test ran on the model solution.\n{ran.output}".strip())
    return ran.report


def _by_identity(tests: Iterable[TestResult]) -> dict[tuple[str, str, int], TestResult]:
    seen: Counter[tuple[str, str]] = Counter()
    found = {}
    for test in tests:
        seen[test.group, test.name] += 1
        found[test.group, test.name, seen[test.group, test.name]] = test
    return found


def _as_listed(
    listed: Iterable[TestResult], reported: Iterable[TestResult]
) -> Iterator[TestResult]:
    found = _by_identity(reported)
    for identity, test in _by_identity(listed).items():
        if test.status == Verdict.SKIPPED:
            yield test
        else:
            fixed = test.model_dump(include={"name", "group", "weight"})
            fixed["hint"] = test.hint or test.name
            yield _unskipped(found.get(identity, NOT_REACHED)).model_copy(update=fixed)


def _unskipped(test: TestResult) -> TestResult:
    return test.model_copy(update=SKIPPED) if test.status == Verdict.SKIPPED else test
