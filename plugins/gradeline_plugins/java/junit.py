"""Runs JUnit tests, and puts their results in terms of the student's files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from gradeline_sdk import (
    WORK,
    Context,
    Files,
    Project,
    SuiteOptions,
    SuiteRun,
    TestResult,
    Verdict,
    run_suite,
)

from . import jvm
from .build import JavaBuild
from .compiler import ClassFile, Code, Compiler, code_of
from .explain import explain_exception
from .repair import Cut
from .text import is_source

Classes = Mapping[str, ClassFile]
SHARING = {"BeforeAll", "TestMethodOrder", "TestClassOrder", "TestInstance"}
SHARING |= {"BeforeClass", "ClassRule", "FixMethodOrder"}
LISTS_OF_OTHERS = {"org.junit.runners.Suite$SuiteClasses", "org.junit.platform.suite.api.Suite"}


def student_tests(context: Context, build: JavaBuild, options: SuiteOptions) -> SuiteRun:
    own = {name: it for name, it in build.classes.items() if it.file in build.sources}
    provided = {name: it for name, it in build.classes.items() if name not in own}
    code = code_of(build.classes)
    files = working_files(context.project)
    measured = {name: code[name] for name in build.code_classes}
    probed = Compiler(context, build.options.release).instrument(measured)
    run = run_classes(context, build, units(own, build.classes), code | probed, files, options)
    tests = run.tests | unbuilt_tests(cut for cut in build.cuts if cut.file in build.sources)
    # Provided tests run apart, so that they add nothing to the student's coverage.
    given = run_classes(context, build, units(provided, build.classes), code, files, options)
    tests |= {id: test.model_copy(update={"weight": 0}) for id, test in given.tests.items()}
    for id in run.tests:
        tests[id] = tests[id].model_copy(update={"weight": 1, "hint": ""})
    return SuiteRun(tests=tests, data=run.data)


def working_files(project: Project, extra: Files | None = None) -> Files:
    files = {**project.own, **project.provided, **project.data, **(extra or {})}
    return {path: content for path, content in files.items() if not is_source(path)}


def units(candidates: Classes, known: Classes, ids: Mapping[str, str] | None = None) -> list[Any]:
    """The classes in which JUnit may find tests. `ids` has those that differ from the names."""
    found = []
    for name in sorted(candidates):
        if not candidates[name].standalone:
            continue
        family = list(_family(name, known))
        marks = {mark for facts in family for mark in facts.annotations}
        parents = {parent for facts in family for parent in facts.supertypes}
        three = any(parent.endswith(".TestCase") for parent in parents)
        if marks & LISTS_OF_OTHERS or not (three or any(map(_may_mark_tests, marks))):
            continue
        if three and not any(m.startswith("test") for f in family for m in f.methods) and not marks:
            continue  # A base class, which JUnit 3 would fail for having no tests.
        four = any(mark.startswith("org.junit.") and ".jupiter." not in mark for mark in marks)
        shared = any(mark.rpartition(".")[2] in SHARING for mark in marks)
        id = (ids or {}).get(name, name).replace("$", "/")
        found.append(jvm.unit(id, name, vintage=three or four, shared=shared))
    return found


def _may_mark_tests(annotation: str) -> bool:
    return not annotation.startswith(("java.", "javax."))


def _family(name: str, known: Classes) -> Iterator[ClassFile]:
    """A class, with what it inherits and its inner classes: all that its tests can come from."""
    waiting, seen = [name], {name}
    while waiting:
        current = waiting.pop()
        yield known[current]
        inner = (it for it in known if it.startswith(f"{current}$") and not known[it].standalone)
        more = {*inner, *known[current].supertypes} & known.keys() - seen
        seen |= more
        waiting += more


def run_classes(
    context: Context,
    build: JavaBuild,
    test_classes: list[Any],
    code: Code,
    files: Files,
    options: SuiteOptions,
    *,
    cuts: Sequence[Cut] | None = None,
    isolated: bool = False,
    stateful: bool = False,
) -> SuiteRun:
    """`isolated` tests don't share the JDK's globals, nor, if `stateful`, their classes."""
    if not test_classes:
        return SuiteRun()
    request: dict[str, Any] = {
        "units": test_classes,
        "classes": code,
        "libraries": [f"{jvm.LIBRARIES}/{path}" for path in jvm.libraries(context)],
        "resources": [f"{WORK}/{folder}" for folder in resource_folders(build, files)],
        "isolated": isolated,
        "stateful": stateful,
    }
    run = run_suite(context, jvm.runner(context, options), request, files, options)
    tests = {id: _restated(test, build, cuts or build.cuts) for id, test in run.tests.items()}
    return SuiteRun(tests=tests, data=run.data)


def resource_folders(build: JavaBuild, files: Files) -> list[str]:
    """Where an IDE or Maven would have put files on the class path from."""
    folders = {""}
    for name, facts in build.classes.items():
        parts = PurePosixPath(facts.file).parent.parts
        folders.add("/".join(parts[: max(len(parts) - name.count("."), 0)]))
    for path in files:
        before, found, _ = f"/{path}".partition("/resources/")
        folders.add(f"{before}/resources"[1:] if found else "")
    return sorted(folders)


def _restated(test: TestResult, build: JavaBuild, cuts: Sequence[Cut]) -> TestResult:
    """The runner knows frames by class, and code that was cut by its number."""
    if test.status == Verdict.PASSED:
        return test
    index = test.missing[0] if test.missing else ""
    if index.isdecimal() and int(index) < len(cuts):
        return test.model_copy(update=_needs(cuts[int(index)]))
    trace = tuple(
        frame.model_copy(update={"file": build.classes[frame.file].file})
        for frame in test.trace
        if frame.file in build.classes and build.classes[frame.file].file in build.sources
    )
    message = explain_exception(test.message)
    return test.model_copy(update={"trace": trace, "message": message, "missing": ()})


def unbuilt_tests(cuts: Iterable[Cut]) -> dict[str, TestResult]:
    """The tests that went with code that could not be compiled."""
    tests = {}
    for cut in cuts:
        for id in cut.tests:
            group, _, name = id.rpartition(".")[2].replace("/", ".").rpartition(".")
            test = TestResult(name=name, group=group, hint=name, status=Verdict.ERROR)
            tests[id] = test.model_copy(update=_needs(cut))
    return tests


def _needs(cut: Cut) -> dict[str, object]:
    return {"message": f"This test could not run: {cut.message}", "missing": cut.missing}
