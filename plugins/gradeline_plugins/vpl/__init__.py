"""Grades by a Moodle VPL activity's `vpl_evaluate.cases`, unchanged."""

from typing import Any

from gradeline_sdk import Importer, Programs, Step, hookimpl

from .grading import VplOptions, grade
from .importing import importer

cases = Step(
    name="vpl.cases",
    title="Cases",
    description="Runs the program on Moodle VPL's cases. Each failure costs its grade reduction.",
    options=VplOptions,
    run=grade,
    needs=(Programs,),
)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    return [cases]


@hookimpl
def gradeline_importers() -> list[Importer]:
    return [importer]
