"""The five steps that every language has, written once over the Language protocol."""

from typing import Any

from ..steps import Step
from .compiling import compile_step
from .language import Language
from .reference_tests import reference_tests_step
from .student_tests import coverage_step, student_tests_step
from .style import style_step


def standard_steps(
    language: Language[Any, Any, Any], *, coverage: Step[Any] | None = None
) -> list[Step[Any]]:
    """`compile`, `student-tests`, `coverage`, `reference-tests` and `style`."""
    return [
        compile_step(language),
        student_tests_step(language),
        coverage or coverage_step(language),
        reference_tests_step(language),
        style_step(language),
    ]
