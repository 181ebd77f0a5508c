"""A step's options in words, from a JSON Schema that may hold anything."""

import json
from dataclasses import dataclass
from typing import Any

from .catalog import OfferedStep

MAX_DEPTH = 4
MAX_CHOICES = 12

_KINDS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "true or false",
    "array": "list",
    "object": "table",
}


@dataclass(frozen=True)
class OptionRow:
    key: str
    kind: str
    default: str
    description: str


def option_rows(step: OfferedStep) -> list[OptionRow]:
    definitions = _table(step.schema.get("$defs"))
    schema = _resolved(step.schema, definitions)
    required = _list(schema.get("required"))
    return [
        OptionRow(
            key=key,
            kind=_kind(node, definitions, MAX_DEPTH),
            default="required" if key in required else _written(_table(node).get("default")),
            description=str(_table(node).get("description", "")),
        )
        for key, node in _table(schema.get("properties")).items()
    ]


def _kind(node: Any, definitions: dict[str, Any], depth_left: int) -> str:
    node = _resolved(node, definitions)
    if choices := [node["const"]] if "const" in node else _list(node.get("enum")):
        return " or ".join(map(_written, choices))
    members = [each for each in _list(node.get("anyOf")) if each != {"type": "null"}]
    if members and depth_left:
        kinds = (_kind(each, definitions, depth_left // 2) for each in members[:MAX_CHOICES])
        return " or ".join(dict.fromkeys(kinds))
    return _KINDS.get(str(node.get("type")), "anything")


def _resolved(node: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    name = str(_table(node).get("$ref")).removeprefix("#/$defs/")
    return _table(definitions.get(name, node))


def _written(value: Any) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
