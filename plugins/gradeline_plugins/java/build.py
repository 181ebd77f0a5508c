"""Compiles a project, and tells its code from its tests."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath

from gradeline_sdk import Build, Context, Finding, Options, Project
from pydantic import Field

from .compiler import ClassFile, Compiler, Problem, Sources
from .explain import explain
from .missing import missing
from .relocate import relocate_provided
from .repair import Cut, Repair
from .tampering import remarks
from .text import is_source, line_at, sources_of, stem, top_level, uses_junit

FRAMEWORK = (
    "org.junit.",
    "junit.",
    "org.assertj.",
    "org.hamcrest.",
    "org.mockito.",
    "student.TestCase",
)
TEST_FOLDERS = {"test", "tests"}
ERRORS_SHOWN_FOR_EACH_FILE = 10


class CompileOptions(Options):
    release: int | None = Field(default=None, ge=8, le=25)
    """The version of Java whose language and library may be used. By default, 25."""


class JavaBuild(Build):
    options: CompileOptions
    classes: dict[str, ClassFile]
    """The provided ones too."""
    code_files: frozenset[str]
    """The author's files that hold code to be tested, whether or not they compile."""
    code_classes: frozenset[str]
    """The author's classes that are not test code."""
    cuts: tuple[Cut, ...]


def compile_project(context: Context, project: Project, options: CompileOptions) -> JavaBuild:
    compiler = Compiler(context, options.release)
    own = _without_copies(sources_of(project.own))
    provided = relocate_provided(compiler, sources_of(project.provided), own, context.model)
    lacking = partial(missing, classes=set(map(stem, own)), methods=())
    # Provided files come first, and so win over a student's class of the same name.
    repair = Repair(compiler, {**provided, **own}, is_authors=own.__contains__, missing=lacking)
    classes = repair.run()
    expected = model_code_names(context.model)
    code_classes = _code_classes({n: c for n, c in classes.items() if c.file in own}, expected)
    compiled_code = {classes[name].file for name in code_classes}
    broken_code = {
        path
        for path in own.keys() - repair.sources.keys()
        if stem(path) in expected or not (uses_junit(own[path]) or _in_test_folder(path))
    }
    broken = tuple(dict.fromkeys(cut.file for cut in repair.cuts))
    return JavaBuild(
        usable=bool(compiled_code),
        sources=tuple(own),
        broken=broken,
        findings=(*_findings(repair, own), *remarks(classes, own)),
        options=options,
        classes=classes,
        code_files=frozenset(compiled_code | broken_code),
        code_classes=code_classes,
        cuts=tuple(repair.cuts),
    )


def model_code_names(model: Project | None) -> set[str]:
    """The classes that the assignment is about, as far as its model's file names tell."""
    files = model.own if model else {}
    return {
        stem(path)
        for path, content in files.items()
        if is_source(path) and b"junit." not in content and b"TestCase" not in content
    }


def _without_copies(sources: Sources) -> dict[str, str]:
    first = {(stem(path), text): path for path, text in reversed(list(sources.items()))}
    return {path: text for path, text in sources.items() if first[stem(path), text] == path}


def _in_test_folder(path: str) -> bool:
    """A folder of tests beside the code, as opposed to a project that someone named `test`."""
    return bool(TEST_FOLDERS.intersection(PurePosixPath(path.lower()).parts[:-1]))


def _code_classes(classes: Mapping[str, ClassFile], expected: set[str]) -> frozenset[str]:
    """All but the tests and their helpers. Code can't escape coverage by posing as a test."""
    uses: dict[str, set[str]] = {}
    for name, facts in classes.items():
        used = uses.setdefault(top_level(name), set())
        used.update(map(top_level, facts.uses), facts.annotations)
    tests = {name for name in uses if any(used.startswith(FRAMEWORK) for used in uses[name])}
    while heirs := {name for name in uses.keys() - tests if tests & _parents(classes, name)}:
        tests |= heirs
    helpers = {name for name in uses if name in classes and _in_test_folder(classes[name].file)}
    asserting = {name for name in tests if name in classes and not _holds_tests(classes[name])}
    code = uses.keys() - tests - helpers or uses.keys() - tests or asserting
    code |= {name for name in uses if name.rpartition(".")[2] in expected}
    while reached := {used for name in code for used in uses[name] if used in uses} - code:
        code |= reached
    return frozenset(name for name in classes if top_level(name) in code)


def _holds_tests(facts: ClassFile) -> bool:
    return any(name.startswith(FRAMEWORK) for name in (*facts.annotations, *facts.supertypes))


def _parents(classes: Mapping[str, ClassFile], name: str) -> set[str]:
    return set(map(top_level, classes[name].supertypes)) if name in classes else set()


def _findings(repair: Repair, own: Sources) -> Iterator[Finding]:
    by_file: dict[str, list[Finding]] = {}
    for problem, text in repair.errors:
        by_file.setdefault(problem.file, []).append(_finding(problem, text, own))
    for findings in by_file.values():
        yield from findings[:ERRORS_SHOWN_FOR_EACH_FILE]


def _finding(problem: Problem, text: str, own: Sources) -> Finding:
    offset = min(problem.offset, len(text.rstrip()))
    start = text.rfind("\n", 0, offset) + 1
    source_line = text[start:].partition("\n")[0]
    return Finding(
        file=problem.file,
        line=line_at(text, offset),
        column=offset - start + 1,
        severity="error",
        rule=problem.code,
        message=problem.message,
        explanation=explain(problem, source_line)
        if problem.file in own
        else "This file came with the assignment, and needs something that your code lacks.",
        source_line=source_line[:1000],
    )
