"""Compiles the instructor's tests against a build, and runs them."""

import re
from base64 import b64decode
from collections.abc import Collection, Mapping
from functools import partial

from gradeline_sdk import (
    Context,
    Files,
    Frozen,
    GraderError,
    Project,
    SuiteOptions,
    SuiteRun,
    digest,
)

from .build import JavaBuild
from .compiler import ClassFile, Compiler, code_of
from .junit import Fresh, run_classes, unbuilt_tests, units, working_files
from .missing import missing
from .relocate import DECLARATION, Relocation
from .repair import Cut, Repair
from .sharing import leaves_no_trace, may_order_by_identity
from .text import NAME, line_at, masked, package_of, qualified, sources_of, stem, top_level
from .web_cat.scoring import as_in_web_cat
from .web_cat.support import assignment_uses_library

RENAMED = "_Reference"
SYNTAX = re.compile(r"expected|premature|illegal\.(start|char)|unclosed|not\.stmt|else\.without")


class ReferenceBuild(Frozen):
    classes: dict[str, ClassFile]
    ids: dict[str, str]
    """Each class's name as the instructor wrote it."""
    cuts: tuple[Cut, ...]
    """Those of the student's build come first."""
    tests_cut: tuple[Cut, ...]
    impostors: frozenset[str]
    """The student's classes that have the name of a library's."""


def reference_tests(
    context: Context, project: Project, build: JavaBuild, tests: Files, options: SuiteOptions
) -> SuiteRun:
    visible = visible_classes(build)
    # javac inlines constants and binds signatures, so tests are reused only where all are equal.
    words = {word for text in sources_of(tests).values() for word in re.findall(NAME, text)}
    depends_on = {name: _seen_from(words, facts).encode() for name, facts in visible.items()}
    depends_on[""] = (
        f"{digest(tests)} {build.options} {build.cuts} {project == context.model}".encode()
    )
    reference = context.cached(
        digest(depends_on),
        ReferenceBuild,
        lambda: _compile(context, project, build, visible, tests),
    )
    classes = {n: c for n, c in visible.items() if n not in reference.impostors} | reference.classes
    shares = leaves_no_trace(context, build) and not any(
        map(may_order_by_identity, classes.values())
    )
    run = run_classes(
        context,
        build.model_copy(update={"classes": visible}),
        units(reference.classes, classes, reference.ids),
        code_of(classes),
        working_files(project, tests),
        options,
        cuts=reference.cuts,
        fresh=_freshness(classes.values()),
        # What is learnt from the model is kept for everyone, so it gets a JVM of its own.
        take_over=project is context.project and shares,
    )
    found = run.tests | unbuilt_tests(reference.tests_cut)
    if assignment_uses_library(context):
        return as_in_web_cat(found, classes, reference.ids, sources_of(tests).values())
    return SuiteRun(tests=found)


def visible_classes(build: JavaBuild) -> dict[str, ClassFile]:
    """The author's code, and all that was provided."""
    return {
        name: facts
        for name, facts in build.classes.items()
        if name in build.code_classes or facts.file not in build.sources
    }


def _seen_from(words: set[str], facts: ClassFile) -> str:
    """Students' private members all differ, and few of them have a name that the tests use."""
    return f"{facts.api} {[pair for pair in facts.privates.items() if pair[0] in words]}"


def _freshness(classes: Collection[ClassFile]) -> Fresh:
    """The least that keeps one test's static state from the next."""
    if any(b"\x06readln" in b64decode(facts.code) for facts in classes):
        return "process"  # java.lang.IO keeps reading the first System.in that it sees.
    return "classes" if any(facts.stateful for facts in classes) else "globals"


def _compile(
    context: Context,
    project: Project,
    build: JavaBuild,
    visible: Mapping[str, ClassFile],
    tests: Files,
) -> ReferenceBuild:
    compiler = Compiler(context, build.options.release)
    written = sources_of(tests)
    outside = compiler.locate(visible)
    relocation = Relocation(compiler, set(map(top_level, visible)), context.model)
    impostors = {name for name in outside if _simple(top_level(name)) not in relocation.expected}
    visible = {name: facts for name, facts in visible.items() if name not in impostors}
    relocation.classes = set(map(top_level, visible))
    sources, origins = without_clashes(written, set(map(_simple, relocation.classes)))
    methods = {method for facts in visible.values() for method in facts.methods}
    names = {_simple(name).rpartition("$")[2] for name in visible}
    repair = Repair(
        compiler,
        relocation.apply(sources),
        is_authors=lambda path: False,
        missing=partial(missing, classes=names, methods=methods),
        classpath=code_of(visible),
        cuts=list(build.cuts),
    )
    classes = repair.run(verbose=True)
    for problem, text in repair.errors:
        if project == context.model or (not project.own and SYNTAX.match(problem.code)):
            raise GraderError(
                "The reference tests do not compile"
                f"{' against the model solution' if context.model else ''}.\n"
                f"{origins[problem.file]}, line {line_at(text, problem.offset)}: {problem.message}"
            )

    def as_written(name: str, file: str) -> str:
        package = package_of(masked(written[origins[file]]))
        return qualified(package, _simple(name).replace(RENAMED, ""))

    return ReferenceBuild(
        classes=classes,
        ids={name: as_written(name, facts.file) for name, facts in classes.items()},
        cuts=tuple(repair.cuts),
        tests_cut=tuple(
            cut.model_copy(update={"tests": tuple(as_written(id, cut.file) for id in cut.tests)})
            for cut in repair.cuts[len(build.cuts) :]
        ),
        impostors=frozenset(impostors),
    )


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def without_clashes(
    sources: Mapping[str, str], taken: set[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Renames the tests' helper classes where the student has one of the same name.

    Gives the sources, and the path that each had.
    """
    code = {path: masked(text) for path, text in sources.items()}
    outermost = (re.sub(r"(?m)^\s+.*", "", text) for text in code.values())
    declared = {name for text in outermost for name in DECLARATION.findall(text)}
    clashes = (declared | set(map(stem, sources))) & taken
    renamed, origins = {}, {}
    for path, text in sources.items():
        ends = [it.end() for it in re.finditer(r"[\w$]+", code[path]) if it[0] in clashes]
        for end in reversed(ends):
            text = text[:end] + RENAMED + text[end:]
        new_path = f"{path[: -len('.java')]}{RENAMED}.java" if stem(path) in clashes else path
        renamed[new_path], origins[new_path] = text, path
    return renamed, origins
