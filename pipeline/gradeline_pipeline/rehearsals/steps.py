"""What can be told of any step from its description, and parts of a chain."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from gradeline_sdk import Examiner, Factor, StepResult, SuiteOptions
from gradeline_sdk.remote.steps import hooks_of

from ..assignments.assignment import Assignment, ChainStep
from ..plugins.installed import InstalledPlugin
from ..practice import part_of


def settings_of(step: ChainStep) -> dict[str, Any]:
    """Its options, with the defaults that its schema states."""
    fields = step.plugin.schema(step.use).get("properties", {})
    return {name: field.get("default") for name, field in fields.items()} | dict(step.options)


def is_reference(step: ChainStep) -> bool:
    """Whether it runs the instructor's tests on the student's code."""
    return step.description.factor is Factor.VALIDITY and "visibility" in settings_of(step)


def has_instructors_tests(step: ChainStep, result: StepResult) -> bool:
    """Also for a step that feeds no factor, as an imported grader does."""
    return is_reference(step) or (step.description.factor is None and bool(result.tests))


def part_with(assignment: Assignment, steps: Iterable[ChainStep]) -> Assignment:
    """These steps and what they need. Each runs, whether or not an earlier one passes."""
    wanted = set(map(id, steps))
    part = part_of(assignment, lambda step: id(step) in wanted) or replace(assignment, steps=())
    kept = (it if id(it) in wanted else replace(it, required=False) for it in part.steps)
    return replace(part, steps=tuple(kept))


def examiner_of(step: ChainStep) -> Examiner | None:
    """For the standard step `reference-tests`, in a language that has one."""
    prefix, _, name = step.use.partition(".")
    if isinstance(step.plugin, InstalledPlugin) and name == "reference-tests":
        return _examiners(step.plugin.module).get(prefix)
    return None


def suite_options(step: ChainStep, total_seconds: float) -> SuiteOptions:
    limits = {name: settings_of(step)[name] for name in ("test_seconds", "memory_mb")}
    return SuiteOptions(**limits, total_seconds=total_seconds)


@cache
def _examiners(module: str) -> dict[str, Examiner]:
    offers = hooks_of(import_module(module)).gradeline_examiners()
    return {each.language.prefix: each for offer in offers for each in offer}
