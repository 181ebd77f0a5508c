"""Compiles the instructor's tests against a build, and runs them."""

from gradeline_sdk import (
    Context,
    Files,
    GraderError,
    Project,
    SuiteOptions,
    SuiteRun,
    ToolFailure,
    digest,
)

from . import macros
from .build import NativeBuild
from .compiler import TOO_HARD, Compiler
from .kits import Kit
from .layout import Layout
from .missing import Wording
from .repair import Repaired, TestFile
from .runs import Runner, working_files
from .suites import build_suites
from .text import Text
from .tree import Include, Tree, file_name, is_standard, sources_of


def reference_tests(
    context: Context, project: Project, build: NativeBuild, tests: Files, options: SuiteOptions
) -> SuiteRun:
    settings = build.settings
    layout = Layout(project, context.model, is_c=settings.is_c)
    code = Tree(_proper(layout))
    tree, compiler = Tree(sources_of(tests)), Compiler(context, settings)
    model = Layout(context.model, context.model, is_c=settings.is_c) if context.model else None
    model_texts = None if model is None else list(_proper(model).values())
    instructors = model_texts or list(sources_of(project.provided).values())
    is_model, tests_digest = project == context.model, digest(tests)

    def find(include: Include, includer: str) -> str | None:
        if is_standard(include.target) and file_name(include.target) not in layout.expected:
            return None
        return code.resolve(include, includer)

    def compile_afresh(kit: Kit, file: TestFile) -> Repaired:
        headers = [layout.code.texts[path] for path in file.code_needed]
        pristine = kit.macros(settings) if macros.changes(headers) else {}
        after_code = macros.restoring(
            headers, list(file.parts.values()), pristine, instructors, has_model=model is not None
        )
        repaired = file.compile(compiler, kit, after_code=after_code)
        if repaired.overran:
            raise ToolFailure(
                f"The instructor's tests could not be compiled with your headers. {TOO_HARD}"
            )
        if is_model and repaired.cuts:
            error = repaired.cuts[0].causes[0]
            place = "".join(f"{it.file}, line {it.line}: " for it in error.places[:1])
            raise GraderError(
                "The reference tests do not compile against the model solution.\n"
                f"{place}{error.message}"
            )
        return repaired

    def compile(kit: Kit, path: str) -> Repaired:
        """Nothing but the headers that it includes can change an object file."""
        file = TestFile(path, tree, layout, find)
        headers = digest(layout.staged(file.code_needed))
        key = f"{path} {tests_digest} {headers} {kit.name} {settings} {is_model}"
        return context.cached(key, Repaired, lambda: compile_afresh(kit, file))

    wording = Wording(
        tests=list(tree.texts.values()),
        model=model_texts,
        uncompiled=[text for path, text in code.texts.items() if path in build.uncompiled],
    )
    runner = Runner(
        context=context,
        build=build,
        options=options,
        files=working_files(project, tests),
        mode="isolated",
        describe_cut=wording.of_cut,
        describe_absent=wording.of_absent,
    )
    return runner.run(
        list(build_suites(context, settings, tree, tree.texts, lambda: build.units, compile))
    )


def _proper(layout: Layout) -> dict[str, Text]:
    return {path: text for path, text in layout.code.texts.items() if path in layout.proper}
