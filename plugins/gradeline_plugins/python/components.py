"""What is particular to component tests in Python. It reads files that don't parse, too."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from gradeline_sdk import ComponentSyntax, Context, Definition, Files, Stub, split_list

from .build import sources_of
from .fragments import DIALECT, INERT

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?/|test_[^/]*$|[^/]*_tests?\.py$|conftest\.py$)", re.I)
_HEAD = re.compile(r"^[ \t]*(?:async +)?(def|class) +(\w+)", re.MULTILINE)
_GOES_ON = re.compile(r"\s*(?:else|elif|except|finally)\b")
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
MAX_NESTING = 20


class _Line(NamedTuple):
    """A logical one."""

    start: int
    end: int
    depth: int


def _code(files: Files) -> dict[str, str]:
    return {path: text for path, text in sources_of(files).items() if not _TEST_FILE.search(path)}


def _outline(context: Context, texts: Mapping[str, str]) -> Iterator[Definition]:
    for path, text in texts.items():
        code = INERT.sub(_mask, text)
        yield from _block(path, text, code, list(_lines(code)), ())


def _mask(found: re.Match[str]) -> str:
    """A string becomes quotes on one line. An f-string keeps the code in its braces."""
    if found[0].startswith("#"):
        return " " * len(found[0])
    prefix = found.string[max(found.start() - 3, 0) : found.start()]
    kept = r"(\{[^{}\n]*\})|." if re.search(r"(?i)\b(?:r?[ft]|[ft]r)$", prefix) else r"(\Z).|."
    return re.sub(kept, lambda part: part[1] or '"', found[0], flags=re.DOTALL)


def _lines(code: str) -> Iterator[_Line]:
    """A `def` starts a line even if a bracket before it was left open."""
    line, opened, joined = None, 0, False
    for row in re.finditer(r"(?m)^.*\S.*$", code):
        if line and (opened > 0 or joined) and not _HEAD.match(row[0]):
            line = line._replace(end=row.end())
        else:
            yield from filter(None, [line])
            indent = row[0][: -len(row[0].lstrip())]
            line, opened = _Line(*row.span(), len(indent.expandtabs(4))), 0
        opened += sum(_BRACKETS.get(mark, 0) for mark in row[0])
        joined = row[0].endswith("\\")
    yield from filter(None, [line])


def _block(
    path: str, text: str, code: str, lines: list[_Line], owners: tuple[str, ...]
) -> Iterator[Definition]:
    statements: list[list[_Line]] = []
    for line in lines:
        last = statements[-1] if statements else None
        is_decorated = last and code[last[-1].start : last[-1].end].lstrip().startswith("@")
        if last and (
            line.depth > last[0].depth or is_decorated or _GOES_ON.match(code, line.start)
        ):
            last.append(line)
        else:
            statements.append([line])
    for statement in statements:
        start, end = statement[0].start, statement[-1].end
        own = code[start:end]
        define = partial(
            Definition,
            owner=".".join(owners),
            file=path,
            start=start,
            text=text[start:end],
            code=own,
        )
        inner = [line for line in statement if line.depth > statement[0].depth]
        head = _HEAD.search(code, start, inner[0].start if inner else end)
        if head and head[1] == "class":
            yield define(kind="class", name=head[2])
            if len(owners) < MAX_NESTING:
                yield from _block(path, text, code, inner, (*owners, head[2]))
        elif head:
            body = _after_colon(own, head.end() - start)
            listed = own[head.end() - start : body].partition("(")[2].rpartition(")")[0]
            names = [found[0] for it in split_list(listed) if (found := re.match(r"\**\w+", it))]
            yield define(
                kind="function",
                name=head[2],
                body=body,
                signature=str(len(names)),
                parameters=tuple(names),
            )
        elif imported := re.fullmatch(r"(?s)\s*(?:from\s+\S+\s+)?import\b(.*)", own):
            for alias in split_list(imported[1].strip(" \n()")):
                yield define(kind="import", name=alias.split()[-1].partition(".")[0].strip("*"))
        else:
            assigned = re.match(r"\s*([\w\s,]+?)\s*(?::[^=\n]+)?=(?!=)", own)
            for name in split_list(assigned[1]) if assigned else [""]:
                value = "".join(text[start:end].split()) * name.isupper()
                yield define(kind="value", name=name, signature=value)


def _after_colon(code: str, start: int) -> int:
    opened = 0
    for at in range(start, len(code)):
        opened += _BRACKETS.get(code[at], 0)
        if code[at] == ":" and not opened:
            return at + 1
    return len(code)


def _stub(function: Definition, how: Stub) -> str:
    return (
        f"{function.text[: function.body]} {'raise AssertionError' if how == 'crash' else 'pass'}"
    )


def _forward(function: Definition, other: Definition) -> str:
    names, receiver = list(function.parameters), function.owner
    if receiver and names[:1] in (["self"], ["cls"]):
        receiver = names.pop(0)
    callee = ".".join(filter(None, [receiver, other.name]))
    return f"{function.text[: function.body]} return {callee}({', '.join(names)})"


COMPONENT_SYNTAX = ComponentSyntax(
    dialect=DIALECT, code=_code, outline=_outline, stub=_stub, forward=_forward
)
