"""Grades Python with pytest, coverage.py and ruff."""

from dataclasses import replace
from typing import Any

from gradeline_sdk import Context, Project, Step, SuiteOptions, hookimpl, rules_step, standard_steps

from . import commands
from .build import SOURCES, PythonBuild, PythonCompileOptions, compile_project
from .coverage import coverage
from .programs import programs
from .reference import reference_tests
from .style import PythonStyleOptions, review
from .suites import student_tests
from .survey import survey


class Python:
    prefix = "python"
    source_patterns: tuple[str, ...] = SOURCES
    build_type = PythonBuild
    compile_options = PythonCompileOptions
    style_options = PythonStyleOptions

    compile = staticmethod(compile_project)
    programs = staticmethod(programs)
    student_tests = staticmethod(student_tests)
    coverage = staticmethod(coverage)
    reference_tests = staticmethod(reference_tests)
    review = staticmethod(review)

    def rebuild(self, context: Context, project: Project, like: PythonBuild) -> PythonBuild:
        return compile_project(context, project, like.options)

    def prepare_compiler(self, context: Context) -> None:
        context.warm_up(commands.service(context), service=True)

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None:
        packages = (context.find(PythonCompileOptions) or PythonCompileOptions()).packages
        context.warm_up(commands.test_runner(context, packages, options))

    def prepare_review(self, context: Context, options: PythonStyleOptions) -> None:
        """Has ruff read the rules, so that a fault in them shows before there is a submission."""
        review(context, {"empty.py": b""}, options)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    language = Python()
    compiling, *others = standard_steps(language)

    def prepare(context: Context, options: PythonCompileOptions) -> None:
        """Tells the later steps which packages their warm runners need."""
        context.publish(options)
        language.prepare_compiler(context)

    return [
        replace(compiling, prepare=prepare, publishes=(*compiling.publishes, PythonCompileOptions)),
        *others,
        rules_step(language.prefix, PythonBuild, survey),
    ]
