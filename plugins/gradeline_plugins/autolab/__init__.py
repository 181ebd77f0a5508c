"""Grades with an Autolab autograder, unchanged."""

from typing import Any

from gradeline_sdk import Importer, Step, hookimpl

from .grading import AutolabOptions, grade, prepare
from .importing import importer

autograder = Step(
    name="autolab.autograder",
    title="Autograder",
    description="Runs an Autolab autograder. The step earns the sum of its problems' scores.",
    options=AutolabOptions,
    run=grade,
    prepare=prepare,
)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [autograder]


@hookimpl
def gradeline_importers() -> list[Importer]:
    return [importer]
