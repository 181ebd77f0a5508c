"""Reduces the JSON Schema of some options to the few shapes that forms and the reference show.

An uploaded plugin's schema is not trusted: the work is bounded, and what is not understood has
the shape `any`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..plugins.schema import MAX_DEPTH, MAX_NODES

Kind = Literal["text", "number", "boolean", "choice", "list", "table", "map", "union", "any"]

_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


@dataclass(frozen=True)
class Shape:
    kind: Kind
    name: str
    """In words, as in "whole number"."""
    bounds: str = ""
    choices: tuple[Any, ...] = ()
    item: "Shape | None" = None
    """Of a list's items, or a map's values."""
    members: tuple["Shape", ...] = ()
    options: tuple["Option", ...] = ()
    may_be_empty: bool = True


@dataclass(frozen=True)
class Option:
    key: str
    shape: Shape
    description: str
    required: bool
    default: Any
    """None if it has none, as TOML has no null."""


ANY = Shape("any", "any value")


def options_of(schema: Mapping[str, Any]) -> tuple[Option, ...]:
    return _Reducer(schema.get("$defs", {})).shape(schema, 0).options


class _Reducer:
    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self._definitions = definitions
        self._nodes_left = 2 * MAX_NODES

    def shape(self, node: Any, depth: int) -> Shape:
        self._nodes_left -= 1
        if not isinstance(node, Mapping) or self._nodes_left < 0 or depth > MAX_DEPTH:
            return ANY
        try:
            return self._reduced(node, depth)
        except (AttributeError, TypeError):  # A keyword has a value of the wrong type.
            return ANY

    def _reduced(self, node: Mapping[str, Any], depth: int) -> Shape:
        if "$ref" in node:
            return self.shape(self._target(node), depth + 1)
        if members := node.get("anyOf") or node.get("oneOf"):
            real = [self.shape(each, depth + 1) for each in members if each != {"type": "null"}]
            return _union(real)
        if choices := [node["const"]] if "const" in node else node.get("enum"):
            return Shape("choice", "choice", choices=tuple(c for c in choices if c is not None))
        return self._typed(node, depth)

    def _target(self, node: Mapping[str, Any]) -> Any:
        return self._definitions.get(str(node.get("$ref")).removeprefix("#/$defs/"), {})

    def _typed(self, node: Mapping[str, Any], depth: int) -> Shape:
        match node.get("type"):
            case "string":
                return Shape("text", "text", may_be_empty=not node.get("minLength"))
            case "number" | "integer" as kind:
                bounds = [f"{words} {node[key]}" for key, words in _BOUNDS.items() if key in node]
                name = "number" if kind == "number" else "whole number"
                return Shape("number", name, ", ".join(each.removesuffix(".0") for each in bounds))
            case "boolean":
                return Shape("boolean", "yes or no")
            case "array":
                return Shape("list", "list", item=self.shape(node.get("items"), depth + 1))
            case "object" if "properties" in node:
                return Shape("table", "table", options=self._options(node, depth))
            case "object":
                values = self.shape(node.get("additionalProperties"), depth + 1)
                return Shape("map", "named entries", item=values)
        return ANY

    def _options(self, node: Mapping[str, Any], depth: int) -> tuple[Option, ...]:
        return tuple(
            Option(
                key=key,
                shape=self.shape(child, depth + 1),
                description=" ".join(str(child.get("description", "")).split()),
                required=key in node.get("required", ()),
                default=child.get("default"),
            )
            for key, child in node["properties"].items()
        )


def _union(shapes: list[Shape]) -> Shape:
    """Flat, with all of its choices as one member."""
    flat = [member for shape in shapes for member in shape.members or [shape]]
    members = [shape for shape in flat if shape.kind != "choice"]
    if lists := [shape for shape in flat if shape.kind == "choice"]:
        members.append(replace(lists[0], choices=sum((each.choices for each in lists), ())))
    if len(members) > 1:
        return Shape("union", "one of several", members=tuple(members))
    return members[0] if members else ANY
