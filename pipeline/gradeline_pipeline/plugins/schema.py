"""Makes a model of an uploaded step's JSON Schema, so that options are checked in one way.

The schema is not trusted. Only local references are followed, the work is bounded, and patterns
run on an engine that never backtracks. What is not understood here is left to the plugin's own
model, when the step runs.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model
from pydantic_core import SchemaError

MAX_NODES = 500
MAX_DEPTH = 10

_SIMPLE: dict[str, Any] = {"string": str, "number": float, "integer": int, "boolean": bool}
_NUMBER_BOUNDS = {
    "minimum": "ge",
    "maximum": "le",
    "exclusiveMinimum": "gt",
    "exclusiveMaximum": "lt",
}
_BOUNDS = {
    "number": _NUMBER_BOUNDS,
    "integer": _NUMBER_BOUNDS,
    "string": {"minLength": "min_length", "maxLength": "max_length", "pattern": "pattern"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
}


def model_of(schema: Mapping[str, Any]) -> type[BaseModel]:
    return _Builder(schema.get("$defs", {})).model(schema, 0)


class _Builder:
    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self._definitions = definitions
        self._nodes_left = MAX_NODES

    def model(self, node: Mapping[str, Any], depth: int) -> type[BaseModel]:
        if "$ref" in node:
            node = self._resolved(node)
        fields: dict[str, Any] = {}
        for key, child in node.get("properties", {}).items():
            default = ... if key in node.get("required", ()) else child.get("default")
            # Any text can be a key, but not the name of a field.
            fields[f"field{len(fields)}"] = (
                self._type(child, depth + 1),
                Field(default, alias=key),
            )
            if len(fields) > MAX_NODES:
                raise ValueError("too many options")
        closed = node.get("additionalProperties") is False
        config = ConfigDict(extra="forbid" if closed else "allow", allow_inf_nan=False)
        return create_model("Options", __config__=config, **fields)

    def _resolved(self, node: Mapping[str, Any]) -> Mapping[str, Any]:
        found: Mapping[str, Any] = self._definitions.get(node["$ref"].removeprefix("#/$defs/"), {})
        return found

    def _type(self, node: Any, depth: int) -> Any:
        self._nodes_left -= 1
        if not isinstance(node, dict) or self._nodes_left < 0 or depth > MAX_DEPTH:
            return Any
        if "$ref" in node:
            return self._type(self._resolved(node), depth + 1)
        if members := node.get("anyOf") or node.get("oneOf"):
            # TOML has no null.
            real = [member for member in members if member != {"type": "null"}]
            return reduce(or_, [self._type(member, depth + 1) for member in real] or [Any])
        if choices := [node["const"]] if "const" in node else node.get("enum"):
            return Literal[tuple(choices)]
        return _bounded(self._shape(node, depth), node)

    def _shape(self, node: Mapping[str, Any], depth: int) -> Any:
        if node.get("type") == "array":
            return list.__class_getitem__(self._type(node.get("items"), depth + 1))
        if "properties" in node:
            return self.model(node, depth)
        if node.get("type") == "object":
            values = self._type(node.get("additionalProperties"), depth + 1)
            return dict.__class_getitem__((str, values))
        return _SIMPLE.get(str(node.get("type")), Any)


def _bounded(kind: Any, node: Mapping[str, Any]) -> Any:
    names = _BOUNDS.get(str(node.get("type")), {})
    if bounds := {ours: node[theirs] for theirs, ours in names.items() if theirs in node}:
        bounded = Annotated[kind, Field(**bounds)]
        with suppress(SchemaError):
            if "pattern" in bounds:
                TypeAdapter(bounded)
            return bounded
    return kind
