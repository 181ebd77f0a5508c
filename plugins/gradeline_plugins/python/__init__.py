"""Grades Python with pytest, coverage.py and ruff."""

from typing import Any

from gradeline_sdk import (
    Context,
    Examiner,
    Importer,
    Step,
    SuiteOptions,
    Tokeniser,
    component_tests_step,
    fragment_step,
    hookimpl,
    quality_steps,
    rules_step,
    standard_steps,
)

from . import commands
from .build import SOURCES, PythonBuild, PythonCompileOptions, compile_project
from .components import COMPONENT_SYNTAX
from .coverage import coverage
from .examining import examiner
from .fragments import FRAGMENT_SYNTAX
from .importing import importer
from .programs import programs
from .reference import reference_tests
from .style import PythonStyleOptions, review
from .suites import student_tests
from .survey import survey
from .tokens import TOKENISER
from .trials import inspect, rig, subject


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
    inspect = staticmethod(inspect)
    subject = staticmethod(subject)
    rig = staticmethod(rig)

    def prepare_compiler(self, context: Context, options: PythonCompileOptions) -> None:
        context.warm_up(commands.service(context), service=True)

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None:
        packages = (context.find(PythonCompileOptions) or PythonCompileOptions()).packages
        context.warm_up(commands.test_runner(context, packages, options))

    def prepare_review(self, context: Context, options: PythonStyleOptions) -> None:
        """Has ruff read the rules, so that a fault in them shows before there is a submission."""
        review(context, {"empty.py": b""}, options)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [
        *standard_steps(Python()),
        *quality_steps(Python()),
        rules_step(Python.prefix, PythonBuild, survey),
        fragment_step(Python.prefix, FRAGMENT_SYNTAX),
        component_tests_step(Python(), COMPONENT_SYNTAX),
    ]


@hookimpl
def gradeline_tokenisers() -> list[Tokeniser]:
    return [TOKENISER]


@hookimpl
def gradeline_importers() -> list[Importer]:
    return [importer]


@hookimpl
def gradeline_examiners() -> list[Examiner]:
    return [examiner(Python())]
