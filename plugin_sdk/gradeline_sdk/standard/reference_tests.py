"""The step `PREFIX.reference-tests`, and the fixed list of tests that it grades by."""

from contextlib import suppress
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import Field

from ..context import Context
from ..errors import GraderError
from ..host import Project
from ..results import Factor, Outcome, TestResult, Verdict, Visibility, share_passed
from ..steps import Step
from ..suite import SuiteOptions, SuiteRun
from .language import Language
from .shared import NOT_COMPILED, tally

Tests = dict[str, TestResult]
NOT_RUN = TestResult(name="", status=Verdict.ERROR, message="This test could not be run.")


class ReferenceOptions(SuiteOptions):
    tests: str = "reference"
    """The assignment's folder that holds the tests."""
    visibility: Visibility = Visibility.HINTS
    """What students see of the results."""
    weights: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    """Weights other than 1, by a pattern for the name of a test, its method or its class."""
    hints: dict[str, str] = Field(default_factory=dict)
    """What a student reads when a test fails, by the same patterns."""


def reference_tests_step(language: Language[Any, Any, Any]) -> Step[ReferenceOptions]:
    def catalogue(context: Context, options: ReferenceOptions) -> Tests:
        key = f"{language.prefix}:{options.model_dump_json()}"
        return context.cached(key, SuiteRun, lambda: list_tests(language, context, options)).tests

    def prepare(context: Context, options: ReferenceOptions) -> None:
        language.prepare_runner(context, options)
        if context.model:
            with suppress(GraderError):  # Each result reports it.
                catalogue(context, options)

    def run(context: Context, options: ReferenceOptions) -> Outcome:
        build = context.find(language.build_type)
        if build is None:
            return NOT_COMPILED.model_copy(update={"visibility": options.visibility})
        listed = catalogue(context, options)
        if not build.usable:
            return NOT_COMPILED.model_copy(update={"visibility": options.visibility})
        files = context.assignment_files(options.tests)
        suite = language.reference_tests(context, context.project, build, files, options)
        found = suite.tests
        if context.model is None:
            listed = _expanded(listed, found)
        for id in listed.keys() & suite.hints.keys():
            listed[id] = listed[id].model_copy(update={"hint": suite.hints[id]})
        tests = judged(listed, found, options)
        return Outcome(
            fraction=share_passed(tests),
            summary=tally(tests),
            tests=tests,
            findings=suite.findings,
            visibility=options.visibility,
        )

    return Step(
        name=f"{language.prefix}.reference-tests",
        title="The instructor's tests",
        description="Runs the instructor's tests. Its fraction is the weighted share that pass.",
        options=ReferenceOptions,
        run=run,
        factor=Factor.VALIDITY,
        needs=(language.build_type,),
        prepare=prepare,
    )


def list_tests(
    language: Language[Any, Any, Any], context: Context, options: ReferenceOptions
) -> SuiteRun:
    """Runs the tests on the model, or on nothing, so that no submission decides which there are."""
    project = context.model or Project(provided=context.project.provided, data=context.project.data)
    if context.model:
        build = context.find_for_model(language.build_type)
    else:
        build = language.compile(context, project, context.find(language.compile_options))
    if not build or (context.model and (build.broken or not build.usable)):
        errors = [f"{it.file}:{it.line}: {it.message}" for it in build.findings] if build else []
        raise GraderError("\n".join(["The model solution does not compile.", *errors[:10]]))
    files = context.assignment_files(options.tests)
    listed = language.reference_tests(context, project, build, files, options).tests
    counted = [test for test in listed.values() if test.status != Verdict.SKIPPED]
    if not counted:
        raise GraderError(f"No reference test was found in {options.tests}/.")
    names = {name for id, test in listed.items() for name in _names(id, test)}
    for pattern in [*options.weights, *options.hints]:
        if not _fits(pattern, names):
            near = get_close_matches(pattern, names, 1)
            nearest = f" Did you mean {near[0]!r}?" if near else ""
            raise GraderError(f"No reference test fits {pattern!r} in weights or hints.{nearest}")
    if not any(_judge(id, test, listed, options).weight for id, test in listed.items()):
        raise GraderError(f"Every reference test in {options.tests}/ has weight 0.")
    return SuiteRun(tests=listed)


def _expanded(listed: Tests, found: Tests) -> Tests:
    """With no model, only a run on working code shows how many cases a generator makes."""
    expanded: Tests = {}
    for id, test in found.items():
        inside = {key: listed[key] for key in listed if key == id or key.startswith(f"{id}/")}
        expanded |= inside or {id: test.model_copy(update={"status": Verdict.ERROR})}
    return expanded or listed


def judged(listed: Tests, found: Tests, options: ReferenceOptions) -> tuple[TestResult, ...]:
    """A verdict for each listed test, in their order."""
    return tuple(_judge(id, test, found, options) for id, test in listed.items())


def _judge(id: str, listed: TestResult, found: Tests, options: ReferenceOptions) -> TestResult:
    """A listed test's verdict. If it never ran, it shares the fate of what it is a part of."""
    if listed.status == Verdict.SKIPPED:
        return listed
    result = found.get(id)
    parent = id
    while result is None and (parent := parent.rpartition("/")[0]):
        if parent in found and found[parent].status != Verdict.PASSED:
            result = found[parent]
    result = result or NOT_RUN
    names = _names(id, listed)
    settled: dict[str, object] = listed.model_dump(
        include={"name", "group", "hint", "hint_priority", "weight"}
    )
    for field, table in (("weight", options.weights), ("hint", options.hints)):
        for pattern, value in table.items():
            if _fits(pattern, names):
                settled[field] = value
    if result.status == Verdict.SKIPPED:
        settled |= {"status": Verdict.FAILED, "message": "The tested code skipped this test."}
    return result.model_copy(update=settled)


def _fits(pattern: str, names: set[str]) -> bool:
    """A name with brackets in it is no pattern for itself, so it is also compared as it stands."""
    return pattern in names or any(fnmatchcase(name, pattern) for name in names)


def _names(id: str, test: TestResult) -> set[str]:
    """What an instructor may call a test: its name, its group, its method, or `group.method`."""
    parts = [part for part in id.split("/") if part.isidentifier()]
    return {test.name, test.group, *parts, *(f"{test.group}.{part}" for part in parts[-1:])}
