"""`assignment.toml` as the chain page's forms see it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any

from gradeline_pipeline import Plugin
from gradeline_pipeline.assignments.folder import SETTINGS
from gradeline_pipeline.assignments.formats import AssignmentKeys, StepKeys
from gradeline_pipeline.assignments.rewriting import plain, rewrite
from gradeline_pipeline.assignments.shapes import options_of
from gradeline_pipeline.settings import SettingsError, parse_toml
from gradeline_sdk import decode
from pydantic import BaseModel, JsonValue, ValidationError

from ..plugins.catalog import OfferedStep
from ..refusal import Refusal


@dataclass(frozen=True)
class Chain:
    source: str
    keys: dict[str, Any]
    steps: list[dict[str, Any]]


class EditedStep(BaseModel):
    origin: int | None
    """Its place in the source, or None if it is new."""
    table: dict[str, JsonValue]


class EditedChain(BaseModel):
    source: str
    """The text that the page was made from, which has the comments."""
    keys: dict[str, JsonValue]
    steps: list[EditedStep]


def read_chain(content: bytes) -> Chain:
    """Its values may be wrong. Raises Refusal only if forms can't show them."""
    try:
        keys = plain(parse_toml(content, SETTINGS))
    except SettingsError as error:
        raise Refusal(str(error)) from None
    steps = keys.pop("steps", [])
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise Refusal(f"{SETTINGS}: head each step [[steps]], with double brackets.")
    return Chain(decode(content), keys, steps)


def edited_settings(sent: bytes) -> bytes:
    try:
        edited = EditedChain.model_validate_json(sent)
        steps = [(step.origin, step.table) for step in edited.steps]
        return rewrite(edited.source, edited.keys, steps).encode()
    except (ValidationError, ValueError):
        raise Refusal("A value can't be stored. Undo your last change.") from None


def form_data(chain: Chain, offered: Iterable[OfferedStep]) -> dict[str, Any]:
    """What the page's script builds its forms from."""
    return asdict(chain) | {
        "assignment_options": _own_options(AssignmentKeys, "steps"),
        "step_options": _own_options(StepKeys, "use"),
        "offers": [_offer(step.plugin, step.use) for step in offered],
    }


@lru_cache
def _own_options(model: type[BaseModel], without: str) -> list[dict[str, Any]]:
    """The bounds of points go without saying."""
    options = (each for each in options_of(model.model_json_schema()) if each.key != without)
    return [asdict(replace(each, shape=replace(each.shape, bounds=""))) for each in options]


@lru_cache(maxsize=512)
def _offer(plugin: Plugin, use: str) -> dict[str, Any]:
    step = plugin.steps[use]
    options = options_of(plugin.schema(use))
    return {
        "use": use,
        "title": step.title,
        "description": step.description,
        "factor": step.factor,
        "options": plain([asdict(o) for o in options if o.key not in StepKeys.model_fields]),
    }
