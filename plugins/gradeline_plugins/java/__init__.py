"""Grades Java with JUnit, JaCoCo, Checkstyle and PMD."""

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
from gradeline_sdk.standard.student_tests import coverage_step

from . import jvm
from .build import CompileOptions, JavaBuild, compile_project
from .components import COMPONENT_SYNTAX
from .coverage import JavaCoverageOptions, coverage
from .examining import examiner
from .fragments import FRAGMENT_SYNTAX
from .importing import importer
from .inspection import inspect
from .junit import student_tests
from .programs import programs
from .reference import reference_tests
from .style import JavaStyleOptions, review
from .survey import survey
from .text import SOURCES
from .tokens import TOKENISER
from .trials import rig, subject
from .web_cat.importing import importer as web_cat_importer


class Java:
    prefix = "java"
    source_patterns: tuple[str, ...] = SOURCES
    build_type = JavaBuild
    compile_options = CompileOptions
    style_options = JavaStyleOptions

    compile = staticmethod(compile_project)
    programs = staticmethod(programs)
    student_tests = staticmethod(student_tests)
    coverage = staticmethod(coverage)
    reference_tests = staticmethod(reference_tests)
    review = staticmethod(review)
    inspect = staticmethod(inspect)
    subject = staticmethod(subject)
    rig = staticmethod(rig)

    def prepare_compiler(self, context: Context, options: CompileOptions) -> None:
        context.warm_up(jvm.service(context, "compiler"), service=True)

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None:
        context.warm_up(jvm.runner(context, options))

    def prepare_review(self, context: Context, options: JavaStyleOptions) -> None:
        context.warm_up(jvm.service(context, "review"), service=True)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [
        *standard_steps(Java(), coverage=coverage_step(Java(), JavaCoverageOptions, coverage)),
        *quality_steps(Java()),
        rules_step(Java.prefix, JavaBuild, survey),
        fragment_step(Java.prefix, FRAGMENT_SYNTAX),
        component_tests_step(Java(), COMPONENT_SYNTAX),
    ]


@hookimpl
def gradeline_tokenisers() -> list[Tokeniser]:
    return [TOKENISER]


@hookimpl
def gradeline_importers() -> list[Importer]:
    return [web_cat_importer, importer]


@hookimpl
def gradeline_examiners() -> list[Examiner]:
    return [examiner(Java())]
