"""Loads, describes and calls a plugin's steps, alike in the grader and in a sandbox."""

import json
from collections.abc import Mapping
from types import ModuleType
from typing import Any, Literal, TypeAlias

import pluggy
from pydantic import Field, JsonValue

from ..base import Frozen
from ..context import Context
from ..errors import GraderError
from ..host import Host
from ..results import Factor, Outcome
from ..steps import Hooks, Step

Action: TypeAlias = Literal["run", "prepare"]


class StepDescription(Frozen):
    """A step as plain data."""

    name: str = Field(max_length=100)
    """As the plugin's code spells it."""
    title: str = Field(max_length=200)
    description: str = Field(default="", max_length=10_000)
    factor: Factor | None = None
    publishes: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    prepares: bool = False


class Offer(Frozen):
    """All that the grader may know of a plugin's code without importing it."""

    steps: tuple[StepDescription, ...] = Field(min_length=1, max_length=100)
    options: dict[str, dict[str, JsonValue]]
    """The JSON Schema of each step's options, by the step's name."""


class Request(Frozen):
    action: Action | Literal["describe"]
    step: str = ""
    options: dict[str, Any] = Field(default_factory=dict)


def hooks_of(module: ModuleType) -> pluggy.HookRelay:
    manager = pluggy.PluginManager("gradeline")
    manager.add_hookspecs(Hooks)
    manager.register(module)
    manager.check_pending()
    return manager.hook


def load_steps(module: ModuleType) -> list[Step[Any]]:
    """What the module's hook offers or, if it has none, the steps at its top level."""
    if offers := hooks_of(module).gradeline_steps():
        steps = [step for offer in offers for step in offer]
    else:
        steps = [value for value in vars(module).values() if isinstance(value, Step)]
    if not steps or not all(isinstance(step, Step) for step in steps):
        raise GraderError(
            "The plugin offers no steps. Mark functions in its __init__.py with @step, "
            "or return a list of steps from the hook gradeline_steps."
        )
    return steps


def describe(step: Step[Any]) -> StepDescription:
    return StepDescription(
        name=step.name,
        title=step.title,
        description=step.description,
        factor=step.factor,
        publishes=tuple(kind.__name__ for kind in step.publishes),
        needs=tuple(kind.__name__ for kind in step.needs),
        prepares=step.prepare is not None,
    )


def offer(steps: list[Step[Any]]) -> Offer:
    schemas = {step.name: step.options.model_json_schema() for step in steps}
    return Offer(steps=tuple(map(describe, steps)), options=schemas)


def perform(
    step: Step[Any], action: Action, options: Mapping[str, Any], host: Host
) -> Outcome | None:
    parsed = step.options.model_validate_json(json.dumps(options, default=str))
    if action == "prepare":
        if step.prepare:
            step.prepare(Context(host), parsed)
        return None
    outcome = step.run(Context(host), parsed)
    if not isinstance(outcome, Outcome):
        raise GraderError(f"The step returned {outcome!r:.200}, not an Outcome.")
    # model_copy skips validation, so an outcome may hold what no outcome should.
    return Outcome.model_validate_json(outcome.model_dump_json(include=set(Outcome.model_fields)))
