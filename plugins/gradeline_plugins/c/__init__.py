"""Grades C and C++ with GoogleTest, Catch2, gcov, sanitizers and cppcheck."""

from dataclasses import replace
from typing import Any

from gradeline_sdk import (
    Context,
    Files,
    Outcome,
    Project,
    Review,
    Step,
    SuiteOptions,
    Tokeniser,
    Toolchain,
    component_tests_step,
    declared_toolchain,
    fragment_step,
    hookimpl,
    standard_steps,
)

from .build import NativeBuild, compile_project
from .components import COMPONENT_SYNTAX
from .coverage import coverage
from .fragments import FRAGMENT_SYNTAX
from .kits import Kit
from .programs import programs
from .reference import compile_ahead, reference_tests
from .student import student_tests
from .style import NativeStyleOptions, review
from .tokens import TOKENISER
from .tools import CPPCHECK, GXX, HERE, CompileOptions, COptions, CppOptions, Settings, shell
from .tree import HEADERS, UNITS, Tree, sources_of


class Native:
    source_patterns: tuple[str, ...] = UNITS + HEADERS
    build_type = NativeBuild
    style_options = NativeStyleOptions

    programs = staticmethod(programs)
    student_tests = staticmethod(student_tests)
    coverage = staticmethod(coverage)
    reference_tests = staticmethod(reference_tests)

    def __init__(self, prefix: str, compile_options: type[CompileOptions]) -> None:
        self.prefix, self.compile_options = prefix, compile_options
        self.is_c = compile_options is COptions

    def compile(self, context: Context, project: Project, options: CompileOptions) -> NativeBuild:
        return compile_project(context, project, Settings(**options.model_dump()))

    def review(self, context: Context, files: Files, options: NativeStyleOptions) -> Review:
        return review(context, files, options, is_c=self.is_c)

    def prepare_compiler(self, context: Context, options: CompileOptions) -> None:
        _install(context, declared_toolchain(HERE) if self.is_c else GXX)
        settings = Settings(**options.model_dump())
        for kit in _kits(context):
            kit.header(settings)
            kit.header(settings.plain)

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None:
        for kit in _kits(context):
            kit.runner()

    def prepare_review(self, context: Context, options: NativeStyleOptions) -> None:
        _install(context, CPPCHECK)

    def steps(self) -> list[Step[Any]]:
        return [
            self._eager(step) if step.name.endswith(".reference-tests") else step
            for step in standard_steps(self)
        ]

    def _eager(self, step: Step[Any]) -> Step[Any]:
        """It compiles its tests while the compile step is still at work."""

        def run(context: Context, options: Any) -> Outcome:
            kind = self.compile_options
            # They are the same for every submission, so only the first waits for them.
            known = context.cached(self.prefix, kind, lambda: context.find(kind) or kind())
            tests = context.assignment_files(options.tests)
            compile_ahead(context, Settings(**known.model_dump()), tests)
            return step.run(context, options)

        return replace(step, run=run)


def _kits(context: Context) -> list[Kit]:
    """The frameworks that the assignment's own files use. Any other is built when it is met."""
    tree = Tree(sources_of(context.assignment_files()))
    used = {name for path in tree.texts if (name := tree.framework(path))}
    texts = [text.written for text in tree.texts.values()]
    return [Kit(context, name).enough_for(texts) for name in sorted(used)]


def _install(context: Context, toolchain: Toolchain) -> None:
    shell(context, toolchain, "true", files={})


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    c, cpp = Native("c", COptions), Native("cpp", CppOptions)
    return [
        *c.steps(),
        fragment_step(c.prefix, FRAGMENT_SYNTAX),
        component_tests_step(c, COMPONENT_SYNTAX),
        *cpp.steps(),
        fragment_step(cpp.prefix, FRAGMENT_SYNTAX),
    ]


@hookimpl
def gradeline_tokenisers() -> list[Tokeniser]:
    return [TOKENISER]
