"""Grades with a Gradescope autograder, unchanged."""

from typing import Any

from gradeline_sdk import Importer, Step, hookimpl

from .grading import GradescopeOptions, grade, prepare
from .importing import importer

autograder = Step(
    name="gradescope.autograder",
    title="Autograder",
    description="Runs a Gradescope autograder. The step earns its score, whatever `points` is.",
    options=GradescopeOptions,
    run=grade,
    prepare=prepare,
)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [autograder]


@hookimpl
def gradeline_importers() -> list[Importer]:
    return [importer]
