"""Compiles the instructor's tests against a build, and runs them."""

from contextlib import suppress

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
from .suites import build_suites, by_framework
from .text import Text
from .tools import Settings
from .tree import Include, Tree, file_name, is_standard, sources_of


def reference_tests(
    context: Context, project: Project, build: NativeBuild, tests: Files, options: SuiteOptions
) -> SuiteRun:
    compiling = _Compiling(context, project, build.settings, tests)
    tree, code = compiling.tree, compiling.code
    wording = Wording(
        tests=list(tree.texts.values()),
        model=compiling.model_texts,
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
    suites = build_suites(
        context, build.settings, tree, tree.texts, lambda: build.units, compiling.compile
    )
    return runner.run(list(suites))


def compile_ahead(context: Context, settings: Settings, tests: Files) -> None:
    """The tests need only the code's headers, so they need not wait for its build."""
    compiling = _Compiling(context, context.project, settings, tests)
    with suppress(ToolFailure, GraderError):  # The run meets them again, in their turn.
        for kit, paths, _ in by_framework(context, compiling.tree, compiling.tree.texts):
            for path in paths:
                compiling.compile(kit, path)


class _Compiling:
    def __init__(
        self, context: Context, project: Project, settings: Settings, tests: Files
    ) -> None:
        self._context, self._settings = context, settings
        self._layout = Layout(project, context.model, is_c=settings.is_c)
        self._compiler = Compiler(context, settings)
        self.code, self.tree = Tree(_proper(self._layout)), Tree(sources_of(tests))
        model = context.model and Layout(context.model, context.model, is_c=settings.is_c)
        self.model_texts = list(_proper(model).values()) if model else None
        self._instructors = self.model_texts or list(sources_of(project.provided).values())
        self._is_model, self._digest = project == context.model, digest(tests)

    def compile(self, kit: Kit, path: str) -> Repaired:
        """Nothing but the headers that it includes can change an object file."""
        file = TestFile(path, self.tree, self._layout, self._find)
        headers = digest(self._layout.staged(file.code_needed))
        key = f"{path} {self._digest} {headers} {kit.name} {self._settings} {self._is_model}"
        return self._context.cached(key, Repaired, lambda: self._compile_afresh(kit, file))

    def _find(self, include: Include, includer: str) -> str | None:
        if is_standard(include.target) and file_name(include.target) not in self._layout.expected:
            return None
        return self.code.resolve(include, includer)

    def _compile_afresh(self, kit: Kit, file: TestFile) -> Repaired:
        headers = [self._layout.code.texts[path] for path in file.code_needed]
        used = kit.enough_for(it.written for it in (*headers, *file.parts.values()))
        pristine = used.macros(self._settings) if macros.changes(headers) else {}
        after_code = macros.restoring(
            headers,
            list(file.parts.values()),
            pristine,
            self._instructors,
            has_model=self.model_texts is not None,
        )
        repaired = file.compile(self._compiler, kit, after_code=after_code)
        if repaired.overran:
            raise ToolFailure(
                f"The instructor's tests could not be compiled with your headers. {TOO_HARD}"
            )
        if self._is_model and repaired.cuts:
            error = repaired.cuts[0].causes[0]
            place = "".join(f"{it.file}, line {it.line}: " for it in error.places[:1])
            raise GraderError(
                "The reference tests do not compile against the model solution.\n"
                f"{place}{error.message}"
            )
        return repaired


def _proper(layout: Layout) -> dict[str, Text]:
    return {path: text for path, text in layout.code.texts.items() if path in layout.proper}
