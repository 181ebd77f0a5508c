"""Puts new values into an `assignment.toml`, and keeps its comments and layout."""

import json
import re
import tomllib
from collections.abc import Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

Table = Mapping[str, Any]

_STEP_START = re.compile(r"(?m)^(?:[ \t]*#.*\n)*[ \t]*\[\[[ \t]*steps[ \t]*\]\]")
_NEW_STEP = "[[steps]]\n"


def plain(value: Any) -> Any:
    """The value as JSON can hold it: a date, `inf` or `nan` becomes text."""
    return json.loads(json.dumps(value, default=str), parse_constant=str)


def rewrite(source: str, keys: Table, steps: Sequence[tuple[int | None, Table]]) -> str:
    """Each step comes with its place in the source, if it has one, and takes its comments along."""
    wanted = {**keys, "steps": [table for _, table in steps]} if steps else dict(keys)
    if _holds(source, wanted) and all(origin == at for at, (origin, _) in enumerate(steps)):
        return source
    # tomlkit keeps the comment above a step in the step before, so steps are moved as text.
    head, *old_steps = _pieces(source)
    by_origin: dict[int | None, str] = dict(enumerate(old_steps))
    pieces = [_updated(head, keys)]
    pieces += [_updated(by_origin.get(at, _NEW_STEP), {"steps": [table]}) for at, table in steps]
    text = "\n\n".join(filter(None, (piece.strip("\n") for piece in pieces))) + "\n"
    return text if _holds(text, wanted) else tomlkit.dumps(wanted)


def _holds(text: str, wanted: Table) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        return _same({"steps": []} | tomllib.loads(text), {"steps": [], **wanted})
    return False


def _same(old: Any, new: Any) -> bool:
    """`2.0` is `2`, as a browser can't tell them apart, but `true` is not `1`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(plain(old) == new) and isinstance(old, bool) == isinstance(new, bool)


def _pieces(source: str) -> list[str]:
    """The text before the steps, and then each step with the comment lines just above it."""
    pieces, start = [], 0
    for found in _STEP_START.finditer(source):
        # A piece that doesn't parse ends inside a multi-line string.
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(piece := source[start : found.start()])
            pieces.append(piece)
            start = found.start()
    return [*pieces, source[start:]]


def _updated(piece: str, wanted: Table) -> str:
    with suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(piece.rstrip("\n") + "\n")
        _update_table(document, wanted)
        if _holds(text := document.as_string(), wanted):
            return text
    # In a layout that can't take the change, the values stay right and the comments stay there.
    comments = [line for line in piece.splitlines() if line.lstrip().startswith("#")]
    return "\n".join([*comments, tomlkit.dumps(wanted)])


def _update_table(table: MutableMapping[str, Any], wanted: Table) -> None:
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, new in wanted.items():
        old: Any = table.get(key)
        if _same(_unwrapped(old), new):
            continue
        if isinstance(old, dict) and isinstance(new, dict) and new:
            _update_table(old, new)
        elif isinstance(old, list) and isinstance(new, list) and new and _fits(old, new):
            _update_list(old, new)
        else:
            table[key] = _item(new, inline=isinstance(table, InlineTable))


def _fits(old: list[Any], new: list[Any]) -> bool:
    return not isinstance(old, AoT) or all(isinstance(each, dict) for each in new)


def _update_list(items: list[Any], wanted: list[Any]) -> None:
    """The items that stay keep their comments."""
    for at, new in enumerate(wanted):
        while len(items) > len(wanted) and not _same(_unwrapped(items[at]), new):
            del items[at]
        if at == len(items):
            items.append(_item(new, inline=not isinstance(items, AoT)))
        elif isinstance(items[at], dict) and isinstance(new, dict):
            _update_table(items[at], new)
        elif not _same(_unwrapped(items[at]), new):
            items[at] = _item(new, inline=True)
    while len(items) > len(wanted):
        del items[len(items) - 1]


def _unwrapped(item: Any) -> Any:
    return item.unwrap() if hasattr(item, "unwrap") else item


def _item(value: Any, *, inline: bool) -> Any:
    if not inline:
        return value
    holder = tomlkit.array()
    holder.append(value)
    return holder[0]
