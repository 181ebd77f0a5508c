"""Makes subjects of Java builds, and fits a suite to them. See Metering.java and Trials.java."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from gradeline_sdk import (
    WORK,
    Context,
    Frozen,
    Mutant,
    Rig,
    Subject,
    SuiteOptions,
    Work,
    WrittenTest,
    digest,
)

from . import jvm
from .build import JavaBuild
from .compiler import ClassFile, Compiler, Sources, code_of
from .inspection import ancestry
from .junit import Classes, needs_vintage, resource_folders, working_files
from .reference import RENAMED, visible_classes, without_clashes
from .relocate import Relocation
from .repair import Repair
from .text import blank, masked, package_of, qualified, sources_of, stem, top_level


class Code(Frozen):
    """A subject's, in Java's form."""

    classes: dict[str, str]
    face: frozenset[str]
    """Tests that were compiled against one face also fit any code whose face includes it."""
    stateful: bool
    author: str
    """The digest of the files that it came from."""


class _Metered(Frozen):
    classes: dict[str, str]
    mutants: tuple[Mutant, ...]
    face: frozenset[str]


class _Meter(Compiler):
    def meter(
        self, classes: Classes, guarded: Collection[str], mutated: Sources, beside: Classes
    ) -> _Metered:
        """`beside` has all the classes that the mutated sources need."""
        return self._ask(
            "meter",
            _Metered,
            metered=code_of(classes),
            guarded=sorted(guarded),
            files={name: it.file for name, it in classes.items()},
            sources=mutated,
            classes=code_of({name: it for name, it in beside.items() if it.file not in mutated}),
        )


def subject(context: Context, work: Work[JavaBuild], mutated: bool) -> Subject:
    build = work.build
    classes = visible_classes(build)
    paths = {classes[name].file for name in build.code_classes} if mutated else ()
    metered = _Meter(context, build.options.release).meter(
        classes,
        () if work.trusted else build.code_classes,
        sources_of({path: work.project.own[path] for path in paths}),
        build.classes if mutated else {},
    )
    code = Code(
        classes=metered.classes,
        face=metered.face,
        stateful=any(it.stateful for it in classes.values()),
        author=digest(work.project.own),
    )
    return Subject(
        code=code.model_dump(mode="json"),
        files=dict(working_files(work.project)),
        mutants=metered.mutants,
        routines=frozenset(it for name in build.code_classes for it in classes[name].methods)
        - {"<init>", "<clinit>"},
    )


def rig(
    context: Context,
    suite: Work[JavaBuild],
    tests: Sequence[WrittenTest],
    subjects: Sequence[Subject],
    options: SuiteOptions,
) -> Rig:
    faces: list[frozenset[str]] = []
    suites, entries = [], []
    for it in subjects:
        code = Code.model_validate(it.code)
        fitting = next((at for at, face in enumerate(faces) if face <= code.face), len(faces))
        if fitting == len(faces):
            faces.append(code.face)
            suites.append(_fit(context, suite, tests, code))
        entry = code.model_dump(include={"classes", "stateful"})
        entries.append({**entry, "suite": fitting, "mutants": len(it.mutants)})
    files = {**subjects[0].files, **working_files(suite.project)}
    request: dict[str, Any] = {
        "suites": suites,
        "subjects": entries,
        "libraries": [f"{jvm.LIBRARIES}/{path}" for path in jvm.libraries(context)],
        "resources": [f"{WORK}/{folder}" for folder in resource_folders(suite.build, files)],
    }
    return Rig(jvm.runner(context, options), request, files)


def _fit(
    context: Context, suite: Work[JavaBuild], tests: Sequence[WrittenTest], code: Code
) -> dict[str, object]:
    build = suite.build
    meter = _Meter(context, build.options.release)
    if code.author == digest(suite.project.own):
        classes = {name: it for name, it in build.classes.items() if name not in code.classes}
        names = {name: name for name in build.classes}
    else:
        classes, names = _compile_against(meter, suite, code)
    places = {}
    for test in tests:
        written, _, method = test.id.partition("#")
        if written in names:
            places[test.id] = [names[written], method, _is_vintage(written, build)]
    return {
        "classes": meter.meter(classes, () if suite.trusted else classes, {}, {}).classes,
        "places": places,
        "stateful": any(it.stateful for it in classes.values()),
    }


def _compile_against(
    compiler: Compiler, suite: Work[JavaBuild], code: Code
) -> tuple[dict[str, ClassFile], dict[str, str]]:
    """The classes of the tests, and their names by those that their author gave them.

    What needs something that this code lacks is cut out, and the compiler's words are dropped.
    """
    written = _test_sources(compiler, suite)
    outer = set(map(top_level, code.classes))
    sources, origins = without_clashes(written, {name.rpartition(".")[2] for name in outer})
    classes = Repair(
        compiler,
        Relocation(compiler, outer, suite.project).apply(sources),
        is_authors=lambda path: False,
        missing=lambda problem, text: (),
        classpath=code.classes,
    ).run()
    packages = {path: package_of(masked(written[origin])) for path, origin in origins.items()}
    return classes, {
        qualified(packages[it.file], name.rpartition(".")[2].replace(RENAMED, "")): name
        for name, it in classes.items()
    }


def _test_sources(compiler: Compiler, suite: Work[JavaBuild]) -> Mapping[str, str]:
    """The files that hold test code, with any of the tested classes in them blanked."""
    build = suite.build
    paths = {it.file for name, it in build.classes.items() if name not in build.code_classes}
    sources = sources_of({it: suite.project.own[it] for it in paths if it in build.sources})
    mixed = {path: text for path, text in sources.items() if path in build.code_files}
    code = {name.rpartition(".")[2] for name in build.code_classes}
    for path, members in (compiler.outline(mixed) if mixed else {}).items():
        for it in members:
            if it.kind == "class" and not it.owners and it.name in code:
                text = sources[path]
                sources[path] = text[: it.start] + blank(text[it.start : it.end]) + text[it.end :]
        if stem(path) in code:
            sources[f"{path.rpartition('.')[0]}$Tests.java"] = sources.pop(path)
    return sources


def _is_vintage(name: str, build: JavaBuild) -> bool:
    family = list(ancestry(name, build))
    marks = (mark for it in family if it in build.classes for mark in build.classes[it].annotations)
    return needs_vintage(marks, family)
