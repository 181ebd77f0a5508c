"""What is wrong with a draft, with the place of each problem in the chain page's forms."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gradeline_feedback import format_points
from gradeline_pipeline import InvalidPlugin, own_plugins
from gradeline_pipeline.assignments.folder import SETTINGS
from gradeline_pipeline.assignments.formats import AssignmentKeys, StepKeys
from gradeline_pipeline.settings import path_in, suggest
from gradeline_sdk import Files, digest
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..assignments.folders import available_steps
from ..database import Database
from ..plugins.catalog import OfferedStep
from ..plugins.models import CheckedPlugin
from ..refusal import Refusal
from .chain import Chain, read_chain
from .drafts import Snapshot

Path = tuple[str | int, ...]

_PLACED = re.compile(rf"{re.escape(SETTINGS)}(?:, step (\d+)(?: \(.*?\))?)?: ((?:`(\w+)`)?.*)")
_WORDING = {
    "missing": "Fill this in.",
    "extra_forbidden": "There is no such option. Remove it.",
    "float_type": "This should be a number, such as 2.5.",
    "int_type": "This should be a whole number.",
    "string_too_short": "This is too short.",
}


@dataclass(frozen=True)
class Problem:
    path: Path
    message: str


@dataclass(frozen=True)
class Verdict:
    problems: Sequence[Problem] = ()
    max_score: str = ""


def offered_steps(database: Database, seen: Snapshot) -> list[OfferedStep]:
    with database.read() as session:
        return available_steps(session, seen.draft.course_id, seen.files, seen.pins)


def verdict_on(database: Database, seen: Snapshot, actor_id: int) -> Verdict:
    """It never waits for a worker."""
    try:
        chain = read_chain(seen.files[SETTINGS])
        if unchecked := unchecked_plugins(database, seen.files):
            raise Refusal(f"{unchecked[0]} has changed. Reload this page to check it.")
        if problems := list(_of_fields(chain, offered_steps(database, seen))):
            return Verdict(problems)
        return Verdict(max_score=format_points(seen.folder(database, actor_id).max_score))
    except (Refusal, InvalidPlugin) as refusal:
        return Verdict([_placed(line) for line in str(refusal).splitlines()])


def unchecked_plugins(database: Database, files: Files) -> list[str]:
    """The draft's own plugins whose steps no worker has described yet."""
    with database.read() as session:
        own = own_plugins(files).items()
        return [path for path, code in own if not session.get(CheckedPlugin, digest(code))]


def _of_fields(chain: Chain, offered: Sequence[OfferedStep]) -> Iterator[Problem]:
    yield from _against(AssignmentKeys, chain.keys, ())
    plugins = {step.use: step.plugin for step in offered}
    for at, step in enumerate(chain.steps):
        use, place = str(step.get("use", "")), ("steps", at)
        if use not in plugins:
            yield Problem(place, f"This course has no step `{use}`. {suggest(use, plugins)}")
            continue
        common = {key: step[key] for key in step if key in StepKeys.model_fields}
        options = {key: step[key] for key in step if key not in common}
        yield from _against(StepKeys, common, place)
        yield from _against(plugins[use].options(use), options, place)


def _against(model: type[BaseModel], data: dict[str, Any], place: Path) -> Iterator[Problem]:
    try:
        model.model_validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        found: dict[Path, ErrorDetails] = {}
        # Each member of a union objects. The one that has the value's type says the most.
        for detail in sorted(error.errors(), key=_is_about_type):
            path = tuple(path_in(data, detail))
            if not (_is_about_type(detail) and any(each[: len(path)] == path for each in found)):
                found.setdefault(path, detail)
        yield from (Problem((*place, *path), _in_words(each)) for path, each in found.items())


def _is_about_type(detail: ErrorDetails) -> bool:
    return detail["type"].endswith("_type") or detail["type"] == "literal_error"


def _in_words(detail: ErrorDetails) -> str:
    text = _WORDING.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
    text = re.sub(r"\[+steps\.(\w+)\]+", r"`\1`", text)  # A form has no such headings.
    return _sentence(re.sub(r"^(\w+ )?should", "This should", text))


def _placed(line: str) -> Problem:
    """The reader's problems open with their step, or their key."""
    if not (found := _PLACED.fullmatch(line)):
        return Problem((), line)
    number, text, key = found.groups()
    return Problem(("steps", int(number) - 1) if number else (key,) if key else (), _sentence(text))


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."
