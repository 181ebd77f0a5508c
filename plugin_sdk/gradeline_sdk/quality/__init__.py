"""The steps that judge a student's tests, written once over the Testable protocol."""

from typing import Any

from ..steps import Step
from .bug_hunt import bug_hunt_step
from .language import Testable
from .model_tests import model_tests_step
from .mutation import mutation_step
from .smells import smells_step


def quality_steps(language: Testable[Any, Any]) -> list[Step[Any]]:
    """`model-tests`, `bug-hunt`, `mutation` and `test-smells`."""
    makers = (model_tests_step, bug_hunt_step, mutation_step, smells_step)
    return [make(language) for make in makers]
