"""Moves a student's definitions into a file of the model solution."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..dialect import indent_of
from ..variants import Origin
from .code import Code
from .definitions import NAME, ComponentSyntax, Definition

OWN = "_own"
"""Ends the name of a student's helper, if the model has something else of that name."""


def renamed_in(definition: Definition, names: Collection[str], ours: Collection[str]) -> Definition:
    """A name after a dot may be a library's, so it is renamed only after one of `ours`."""
    text, code, body = definition.text, definition.code, definition.body
    for found in reversed([it for it in NAME.finditer(code) if it[0] in names]):
        before, end = code[max(found.start() - 100, 0) : found.start()], found.end()
        qualified = re.search(r"([\w$]*)\s*(?:\.|->|::)\s*$", before)
        is_keyword = re.search(r"[(,]\s*$", before) and re.match(r"=[^=]", code[end : end + 2])
        if is_keyword and definition.kind == "function" and found[0] not in definition.parameters:
            continue
        if not qualified or qualified[1] in ours:
            text = text[:end] + OWN + text[end:]
            body += len(OWN) * (end <= definition.body)
    return replace(definition, text=text, body=body)


def placed(
    syntax: ComponentSyntax, model: Code, target: Definition, moved: Sequence[Definition]
) -> Iterator[tuple[int, str]]:
    """Each text, with the offset in the target's file at which it goes."""
    text = model.texts[target.file]
    if prototype := syntax.prototype:
        # At the end, they can use all of the model's names, and their macros change none.
        yield target.start, prototype(target)
        functions = [it for it in moved if it.kind == "function"]
        yield from ((len(text), it.text) for it in moved if it.kind != "function")
        yield from ((len(text), prototype(it)) for it in functions)
        yield from ((len(text), it.text) for it in functions)
        return
    here = [it for it in model.definitions if it.file == target.file]
    beside = {it.owner: it for it in reversed(here)}
    beside |= {it.owner: it for it in here if it.holds(target)}
    top = syntax.dialect.top(syntax.dialect.masked(text))
    for each in moved:
        neighbour = beside.get(each.owner, target)
        offset, indent = neighbour.start, indent_of(neighbour.text)
        if each.kind == "import":
            offset, indent = top, ""
        rows = syntax.dialect.indented(each.text, Origin(file=each.file), indent)
        yield offset, "".join(row.text for row in rows)
