"""Lists a student's tests from their source, for the steps that judge them. See Inspection.java."""

from collections.abc import Iterator, Mapping

from gradeline_sdk import Context, Frozen, Helper, Inspection, Smell, Work, WrittenTest

from .build import JavaBuild
from .compiler import Compiler
from .text import sources_of

TESTS = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
DISABLED = {"Disabled", "Ignore"}
TEAR_DOWNS = {"AfterEach", "After", "AfterAll", "AfterClass"}


class _Type(Frozen):
    name: str
    annotations: frozenset[str]


class _Method(Helper):
    type: str
    line: int
    annotations: frozenset[str]
    runnable: bool
    smells: tuple[Smell, ...]


class _Read(Frozen):
    types: tuple[_Type, ...]
    methods: tuple[_Method, ...]


class _Inspector(Compiler):
    def inspect(self, sources: Mapping[str, str], methods: set[str]) -> _Read:
        return self._ask("inspect", _Read, sources=sources, names=sorted(methods))


def inspect(context: Context, work: Work[JavaBuild]) -> Inspection:
    build, files = work.build, {**work.project.own, **work.project.provided}
    sources = sources_of({it.file: files[it.file] for it in build.classes.values()})
    names = {method for name in build.code_classes for method in build.classes[name].methods}
    read = _Inspector(context, build.options.release).inspect(sources, names)
    marks = {it.name: it.annotations for it in read.types}
    by_type: dict[str, list[_Method]] = {}
    for method in read.methods:
        by_type.setdefault(method.type, []).append(method)
    own = {name for name in marks if name in build.classes}
    own = {name for name in own if build.classes[name].file in build.sources}
    helpers = [
        it for it in read.methods if it.type not in build.code_classes or it.annotations & TESTS
    ]
    return Inspection(
        tests=tuple(
            test
            for name in marks
            if name in own and _is_run(name, marks, build)
            for test in _tests(name, by_type, build)
        ),
        helpers=tuple(Helper(name=it.name, asserts=it.asserts, calls=it.calls) for it in helpers),
        smells=tuple(smell for it in helpers if it.type in own for smell in it.smells),
        code_files=build.code_files,
    )


def _is_run(name: str, marks: Mapping[str, frozenset[str]], build: JavaBuild) -> bool:
    outer = name.rpartition("$")[0]
    if marks[name] & DISABLED:
        return False
    if build.classes[name].standalone:
        return True
    return "Nested" in marks[name] and outer in marks and _is_run(outer, marks, build)


def _tests(
    name: str, by_type: Mapping[str, list[_Method]], build: JavaBuild
) -> Iterator[WrittenTest]:
    """A class's tests, the inherited ones too."""
    family = list(ancestry(name, build))
    methods = [method for type in family for method in by_type.get(type, ())]
    by_name = any(type.endswith(".TestCase") for type in family)
    after = {it.name for it in methods if it.annotations & TEAR_DOWNS or it.name == "tearDown"}
    seen = set()
    for method in methods:
        file = build.classes[method.type].file
        is_test = method.annotations & TESTS or (by_name and method.name.startswith("test"))
        if not is_test or method.name in seen or file not in build.sources:
            continue
        seen.add(method.name)
        if method.runnable and not method.annotations & DISABLED:
            yield WrittenTest(
                id=f"{name}#{method.name}",
                name=method.name,
                group=name.rpartition(".")[2].replace("$", "."),
                file=file,
                line=method.line,
                asserts=method.asserts,
                calls=method.calls | after,
            )


def ancestry(name: str, build: JavaBuild) -> Iterator[str]:
    """A class and all that it inherits from, the nearest first."""
    yield name
    for parent in build.classes[name].supertypes if name in build.classes else ():
        yield from ancestry(parent, build)
