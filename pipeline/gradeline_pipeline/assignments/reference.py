"""Writes the reference of the installed steps' options, in Markdown, to standard output."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..plugins.installed import installed_plugins
from ..plugins.plugin import Plugin
from .formats import StepKeys
from .shapes import Option, Shape, options_of

COMMAND = "python -m gradeline_pipeline.assignments.reference > docs/instructor/steps.md"

_OPENING = f"""\
<!-- Generated from the steps' options. To update: .venv/bin/{COMMAND} -->

# Steps and their options

Set these in [the editor](editor.md), or as keys in [`assignment.toml`](assignments.md). `a[].b` is
the key `b` in each table of the list `a`, and `a.NAME.b` is the key `b` in each named entry of `a`.
"""


def reference(plugins: Sequence[Plugin]) -> str:
    steps = [(plugin, use) for plugin in plugins for use in plugin.steps]
    index = [
        f"| [`{use}`](#{use.replace('.', '')}) | {_cell(plugin.steps[use].title)} "
        f"| {plugin.steps[use].factor or ''} |"
        for plugin, use in steps
    ]
    blocks = [
        _OPENING.rstrip(),
        "\n".join(["| Step | Title | Feeds |", "|---|---|---|", *index]),
        "## Every step",
        _table(options_of(StepKeys.model_json_schema())),
    ]
    first_with: dict[str, str] = {}
    for plugin, use in steps:
        table = _table(options_of(plugin.options(use).model_json_schema()))
        if table and (first := first_with.setdefault(table, use)) != use:
            table = f"It has the options of [`{first}`](#{first.replace('.', '')})."
        blocks += [f"## {use}", plugin.steps[use].description, table or "It has no options."]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(options: Sequence[Option]) -> str:
    head = ["| Option | Value | Default | Meaning |", "|---|---|---|---|"]
    return "\n".join([*head, *_rows(options, "")]) if options else ""


def _rows(options: Sequence[Option], prefix: str) -> Iterator[str]:
    for option in options:
        default = "" if option.default is None else _literal(option.default)
        cells = (
            f"`{prefix}{option.key}`",
            _in_words(option.shape),
            "required" if option.required else default,
            option.description,
        )
        yield f"| {' | '.join(map(_cell, cells))} |"
        yield from _nested_rows(option.shape, prefix + option.key)


def _nested_rows(shape: Shape, path: str) -> Iterator[str]:
    yield from _rows(shape.options, f"{path}.")
    for member in shape.members:
        yield from _nested_rows(member, path)
    if shape.item:
        yield from _nested_rows(shape.item, path + ("[]" if shape.kind == "list" else ".NAME"))


def _in_words(shape: Shape) -> str:
    if shape.kind == "choice":
        return ", ".join(map(_literal, shape.choices))
    if shape.kind == "union":
        return "; or ".join(map(_in_words, shape.members))
    if shape.kind == "boolean":
        return "`true`, `false`"
    if shape.item:
        return f"{shape.name} (each: {_in_words(shape.item)})"
    return ", ".join(filter(None, [shape.name, shape.bounds]))


def _literal(value: Any) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


if __name__ == "__main__":
    sys.stdout.write(reference(installed_plugins()))
