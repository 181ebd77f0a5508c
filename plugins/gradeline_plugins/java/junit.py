"""Runs JUnit tests, and puts their results in terms of the student's files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, Literal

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
from .sharing import leaves_no_trace
from .text import declared_tests, is_source, sources_of, stem, top_level

Classes = Mapping[str, ClassFile]
Fresh = Literal["nothing", "globals", "classes", "process"]
"""What is new for each test: the standard streams and properties, its classes too, or the JVM."""
SHARING = {"BeforeAll", "TestMethodOrder", "TestClassOrder", "TestInstance"}
SHARING |= {"BeforeClass", "ClassRule", "FixMethodOrder"}
PASSED_OVER = (
    "JUnit did not run this. A test can't be private or static, or be in an inner class without "
    "@Nested. In JUnit 3 and 4, the test and its class must be public."
)
LISTS_OF_OTHERS = {"org.junit.runners.Suite$SuiteClasses", "org.junit.platform.suite.api.Suite"}


def student_tests(context: Context, build: JavaBuild, options: SuiteOptions) -> SuiteRun:
    own = {name: it for name, it in build.classes.items() if it.file in build.sources}
    provided = {name: it for name, it in build.classes.items() if name not in own}
    code = code_of(build.classes)
    files = working_files(context.project)
    measured = {name: code[name] for name in build.code_classes}
    probed = Compiler(context, build.options.release).instrument(measured)
    tested, shares = units(own, build.classes), leaves_no_trace(context, build)
    run = run_classes(context, build, tested, code | probed, files, options, hand_on=shares)
    # A stale copy of a test file can't be compiled beside the real one, whose verdicts stand.
    unbuilt = unbuilt_tests(cut for cut in build.cuts if cut.file in build.sources)
    tests = run.tests | {id: test for id, test in unbuilt.items() if id not in run.tests}
    tests |= _passed_over(context, build, run)
    # Provided tests run apart, so that they add nothing to the student's coverage.
    given = run_classes(context, build, units(provided, build.classes), code, files, options)
    tests |= {id: test.model_copy(update={"weight": 0}) for id, test in given.tests.items()}
    for id in run.tests:
        tests[id] = tests[id].model_copy(update={"weight": 1, "hint": ""})
    return SuiteRun(tests=tests, data=run.data)


def _passed_over(context: Context, build: JavaBuild, run: SuiteRun) -> dict[str, TestResult]:
    """Methods that look like tests, and that JUnit silently leaves out."""
    known = {part for id in run.tests for part in id.split("/")}
    unfinished = {id for id in run.tests if "/" not in id}
    files = {it.file for name, it in build.classes.items() if top_level(name) not in unfinished}
    files &= set(build.sources) - build.code_files - set(build.broken)
    return {
        f"{path}/{name}": TestResult(
            name=name, group=stem(path), status=Verdict.SKIPPED, message=PASSED_OVER
        )
        for path, text in sources_of({path: context.files[path] for path in files}).items()
        for _, name in declared_tests(text)
        if name not in known
    }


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
        shared = any(mark.rpartition(".")[2] in SHARING for mark in marks)
        id = (ids or {}).get(name, name).replace("$", "/")
        found.append(jvm.unit(id, name, vintage=needs_vintage(marks, parents), shared=shared))
    return found


def needs_vintage(annotations: Iterable[str], parents: Iterable[str]) -> bool:
    """Whether a class with these annotations and supertypes has tests of JUnit 3 or 4."""
    four = any(it.startswith("org.junit.") and ".jupiter." not in it for it in annotations)
    return four or any(parent.endswith(".TestCase") for parent in parents)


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
    fresh: Fresh = "nothing",
    hand_on: bool = False,
    take_over: bool = False,
) -> SuiteRun:
    if not test_classes:
        return SuiteRun()
    request: dict[str, Any] = {
        "units": test_classes,
        "classes": code,
        "libraries": [f"{jvm.LIBRARIES}/{path}" for path in jvm.libraries(context)],
        "resources": [f"{WORK}/{folder}" for folder in resource_folders(build, files)],
        "fresh": fresh,
        "stay": hand_on,
    }
    runner = jvm.runner(context, options)
    run = run_suite(context, runner, request, files, options, take_over=take_over)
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
