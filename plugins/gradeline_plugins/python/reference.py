"""Runs the instructor's tests, and keeps what students see of them to the instructor's words."""

from collections.abc import Iterator, Mapping

from gradeline_sdk import (
    Context,
    Files,
    Frozen,
    GraderError,
    Project,
    SuiteOptions,
    SuiteRun,
    TestResult,
    Verdict,
    digest,
)

from .build import Module, Modules, PythonBuild, compile_project, doctests_of, sources_of
from .commands import ask
from .suites import REFERENCE, WORK, has_few_tests, keyed, run_modules, working_files

LACKS = {
    "module": "{name}.py",
    "import": "a version of {name}.py that can be imported without an error",
    "input": 'the line `if __name__ == "__main__":` above the code in {name}.py that calls input()',
}


class Reference(Frozen):
    modules: dict[str, Module]
    words: frozenset[str]
    signatures: dict[str, str]
    """Of what the model defines."""


def reference_tests(
    context: Context, project: Project, build: PythonBuild, tests: Files, options: SuiteOptions
) -> SuiteRun:
    reference = context.cached(digest(tests), Reference, lambda: _compile(context, build, tests))
    hidden = keyed(REFERENCE, reference.modules)
    # The tests themselves travel as bytecode, and never touch the disk.
    data = {path: content for path, content in tests.items() if path not in reference.modules}
    files = working_files(project, build) | data
    # What is learnt from the model is kept for everyone, so it gets a runner of its own.
    shares = project is context.project and context.is_busy and has_few_tests(build)
    modules = keyed(WORK, build.modules) | hidden
    run = run_modules(context, build, modules, hidden, files, options, take_over=shares)
    if project == context.model:
        _check_model(run)
        return run
    defined = _signatures(build)
    return SuiteRun(tests={id: _vetted(it, reference, defined) for id, it in run.tests.items()})


def _compile(context: Context, like: PythonBuild, tests: Files) -> Reference:
    sources = sources_of(tests) | doctests_of(tests)
    modules = ask(context, "compile_reference", Modules, sources=sources).by_path
    for path, module in modules.items():
        if problem := module.problem:
            raise GraderError(
                "The reference tests do not compile.\n"
                f"{path}, line {problem.line}: {problem.message}"
            )
    model = context.model and compile_project(context, context.model, like.options)
    return Reference(
        modules={
            path: it.model_copy(update={"words": frozenset()}) for path, it in modules.items()
        },
        words=frozenset(word for module in modules.values() for word in module.words),
        signatures=_signatures(model) if model else {},
    )


def _signatures(build: PythonBuild) -> dict[str, str]:
    modules = (build.modules[path] for path in build.code_files())
    return {name: text for module in modules for name, text in module.signatures.items()}


def _check_model(run: SuiteRun) -> None:
    """A test that needs what even the model lacks would cost every student marks."""
    for test in run.tests.values():
        if test.missing and test.status != Verdict.SKIPPED:
            raise GraderError(
                f"The reference test {test.group}.{test.name} can't run on the model solution.\n"
                f"{test.message}"
            )


def _vetted(test: TestResult, reference: Reference, defined: Mapping[str, str]) -> TestResult:
    """The runner shares a process with the student's code, so its words only pick among ours."""
    hint = test.hint if test.hint in reference.words else ""
    missing = tuple(_missing(test.missing, reference, defined))
    return test.model_copy(update={"hint": hint, "missing": missing})


def _missing(
    claims: tuple[str, ...], reference: Reference, defined: Mapping[str, str]
) -> Iterator[str]:
    for claim in claims[:1]:
        kind, _, qualified = claim.partition(":")
        name = qualified.rpartition(".")[2]
        if not name.isidentifier() or name not in reference.words:
            continue
        if kind in LACKS:
            yield LACKS[kind].format(name=name)
        elif qualified not in defined:
            yield reference.signatures.get(qualified, name)
