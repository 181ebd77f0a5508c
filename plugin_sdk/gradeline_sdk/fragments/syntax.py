"""Checks that a fragment stays inside its place in the template."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..dialect import Dialect, line_at
from ..results import Finding

Objection = tuple[int, str]
"""An offset, and what is wrong there."""
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True, kw_only=True)
class FragmentSyntax:
    dialect: Dialect
    source_patterns: tuple[str, ...]
    keywords: frozenset[str]
    """They are no secret, wherever the template has them."""
    has_braces: bool = True
    imports: re.Pattern[str] | None = None
    """Fits a line that has to go to the top of the template."""
    spelled_out: Callable[[str], str] = str
    """The text as the compiler reads it, if the language has other ways to write a brace."""
    adapted: Callable[[str, str, str], str] = lambda text, path, before: text
    """A fragment, changed to suit a template's path and its text so far. Columns must stay."""
    epilogue: Callable[[str], str] = lambda text: ""
    """From a fragment, the hidden lines that must follow it."""
    objections: Callable[[str], Iterable[Objection]] = lambda text: ()
    """From any of the student's source files, whatever could read the template."""


def problems(syntax: FragmentSyntax, path: str, text: str, *, is_fragment: bool) -> list[Finding]:
    """The first thing that is wrong with one of the student's files, if anything is."""
    spelled = syntax.spelled_out(text)
    found = [*(_escapes(syntax, spelled) if is_fragment else ()), *syntax.objections(spelled)]
    return [_finding(path, spelled, *objection) for objection in found[:1]]


def _escapes(syntax: FragmentSyntax, text: str) -> Iterator[Objection]:
    for found in syntax.dialect.inert.finditer(f"{text}\n."):
        if found.end() > len(text) + 1:
            yield found.start(), "The comment or string that starts here never ends. Close it."
    code = syntax.dialect.masked(text)
    if code.rstrip().endswith("\\"):
        yield len(code.rstrip()) - 1, "Your code ends with a backslash. Remove it."
    if syntax.has_braces:
        yield from unbalanced(code)


def unbalanced(code: str) -> Iterator[Objection]:
    opened: list[re.Match[str]] = []
    for mark in re.finditer(r"[][(){}]", code):
        if mark[0] in CLOSERS:
            opened.append(mark)
        elif opened and CLOSERS[opened[-1][0]] == mark[0]:
            opened.pop()
        elif any(CLOSERS[it[0]] == mark[0] for it in opened):
            break
        else:
            why = "The assignment closes its own code, so remove it, or add the one that opens it."
            yield mark.start(), f"This `{mark[0]}` closes something that you didn't open. {why}"
            return
    for mark in opened[-1:]:
        yield mark.start(), f"This `{mark[0]}` is never closed. Add its `{CLOSERS[mark[0]]}`."


def _finding(path: str, text: str, offset: int, message: str) -> Finding:
    start = text.rfind("\n", 0, offset) + 1
    return Finding(
        file=path,
        line=line_at(text, offset),
        column=offset - start + 1,
        severity="error",
        message=message,
        source_line=text[start:].partition("\n")[0][:1000],
    )
