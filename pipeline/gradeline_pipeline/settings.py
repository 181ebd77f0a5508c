"""Reads TOML that people write by hand, and explains what is wrong in it."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from gradeline_sdk import decode
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from .uploads.paths import printable

Model = TypeVar("Model", bound=BaseModel)

_LOOKALIKES = {
    "“”„‘’«»": 'has curly quotes, as word processors make them. Use straight quotes (")',  # noqa: RUF001
    "\u00a0\u200b\u202f\ufeff": "has an invisible character. Type its spaces again",
    "–—−": "has a dash. Use a plain hyphen (-)",
    "\\": "has a backslash. Write paths with /, or put the text in single quotes",
}
_WANTED = {
    "float_type": "should be a number, without quotes",
    "int_type": "should be a whole number, without quotes",
    "bool_type": "should be true or false, without quotes",
    "string_type": "should be text in quotes",
    "tuple_type": "should be a list in square brackets",
    "list_type": "should be a list in square brackets",
    "dict_type": "should be a table",
    "model_type": "should be a table",
}


class SettingsError(Exception):
    """Each line names the file, and the key or the line in it."""


def parse_toml(content: bytes, file: str) -> dict[str, Any]:
    text = decode(content)
    if "\0" in text or text.startswith("{\\rtf"):
        raise SettingsError(f"{file} is not plain text. Save it from a text or code editor.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SettingsError(f"{file}: its brackets are nested too deeply.") from None
    except ValueError as error:
        raise SettingsError(f"{file}, {_explain_syntax(str(error), text)}") from None


def _explain_syntax(error: str, text: str) -> str:
    lines = text.rstrip("\n").split("\n")
    place = re.search(r"at line (\d+), column (\d+)", error)
    number, column = (min(int(place[1]), len(lines)), int(place[2])) if place else (len(lines), 1)
    line = lines[number - 1]
    # Where the parser stopped comes first, since a title may hold curly quotes rightly.
    causes = [
        cause
        for suspects in (line[column - 1 : column], line)
        for marks, cause in _LOOKALIKES.items()
        if set(marks) & set(suspects)
    ]
    causes.append(f"is not valid TOML: {error.partition(' (at ')[0]}")
    return f"line {number} {causes[0]}: {printable(line.strip())}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """Names the nearest valid spelling or, if none is near, all of them."""
    choices = sorted(set(choices))
    if near := get_close_matches(word.lower()[:100], choices, n=1):
        return f"Did you mean `{near[0]}`?"
    return f"The choices are: {', '.join(choices)}." if choices else "There are none to choose."


def keys_of(model: type[BaseModel]) -> set[str]:
    return {field.alias or name for name, field in model.model_fields.items()}


def validate(model: type[Model], data: object, where: str, also: Sequence[str] = ()) -> Model:
    """The data as a model. `also` are valid keys that the caller has taken out."""
    try:
        # As JSON, so that strictness still lets a list be a tuple, and text be an enum.
        return model.model_validate_json(json.dumps(data, default=str), strict=True)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for detail in error.errors():
            key, problem = _explain(detail, data, model, also)
            problems.setdefault(key, f"{where}: {problem}")
        raise SettingsError("\n".join(problems.values())) from None


def _explain(
    detail: ErrorDetails, data: object, model: type[BaseModel], also: Sequence[str]
) -> tuple[str, str]:
    kind, given = detail["type"], detail["input"]
    path = path_in(data, detail)
    key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
    if kind == "missing":
        return key, f"the key `{key}` is missing."
    if kind == "extra_forbidden":
        valid = [*_valid_keys(model.model_json_schema(), path[:-1]), *([] if path[:-1] else also)]
        return key, f"unknown key `{key}`. {suggest(str(path[-1]), valid)}"
    if kind in ("tuple_type", "list_type") and isinstance(given, dict):
        return key, f"`{key}` should be a list. Head each item [[{key}]], with double brackets."
    shown = json.dumps(given, ensure_ascii=False, default=str)[:80]
    if kind in ("enum", "literal_error") and (choices := re.findall("'(.*?)'", detail["msg"])):
        return key, f"`{key}` can't be {shown}. {suggest(str(given), choices)}"
    wanted = _WANTED.get(kind, re.sub(r"^\w+ (?=should)|^Value error, ", "", detail["msg"]))
    if not wanted.startswith("should"):
        return key, f"`{key}`: {wanted}" if key else wanted
    return key, f"`{key}` {wanted}, but is {shown}."


def path_in(data: object, detail: ErrorDetails) -> list[str | int]:
    """The keys and indexes that lead to what is wrong, or missing."""
    missing = detail["loc"][-1:] if detail["type"] == "missing" else ()
    return [*_keys(detail["loc"], data), *missing]


def _keys(location: Sequence[str | int], data: Any) -> Iterator[str | int]:
    """The parts of a location that are in the data. Others name the members of unions."""
    for part in location:
        if (isinstance(data, dict) and part in data) or (
            isinstance(data, list) and isinstance(part, int) and part < len(data)
        ):
            data = data[part]  # type: ignore[index]
            yield part


def _valid_keys(schema: dict[str, Any], path: Sequence[str | int]) -> list[str]:
    def members(node: Any) -> list[dict[str, Any]]:
        if not isinstance(node, dict):
            return []
        if "$ref" in node:
            return members(schema["$defs"][node["$ref"].rpartition("/")[2]])
        options = node.get("anyOf") or node.get("oneOf")
        return [found for option in options for found in members(option)] if options else [node]

    def child(node: dict[str, Any], part: str | int) -> Any:
        if isinstance(part, int):
            return node.get("items")
        return node.get("properties", {}).get(part, node.get("additionalProperties"))

    nodes = members(schema)
    for part in path:
        nodes = [found for node in nodes for found in members(child(node, part))]
    return [key for node in nodes for key in node.get("properties", {})]
