"""What a language tells the SDK of its source text, so that pieces of it can be moved."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .variants import Origin, Piece

TAB_COLUMNS = 4


@dataclass(frozen=True, kw_only=True)
class Dialect:
    inert: re.Pattern[str]
    """Finds each comment and literal, also one that is never closed."""
    top: Callable[[str], int] = lambda code: 0
    """From a file's masked text, the offset of the line before which imports can go."""

    def masked(self, text: str) -> str:
        """With spaces for comments and literals, so that every offset and line number stays."""
        return self.inert.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)

    def indented(self, text: str, origin: Origin, indent: str) -> Iterator[Piece]:
        """Each line, moved so that the first line of code starts with `indent`.

        Lines that go on inside a literal stay as they are.
        """
        rows = text.removesuffix("\n").split("\n")
        pairs = zip(rows, self.masked(text).split("\n"), strict=False)
        margin = next((_depth(row) for row, code in pairs if code.strip()), 0)
        literal = self._inside_literals(text)
        for number, row in enumerate(rows):
            moved = row
            if number not in literal and row.strip():
                moved = indent + " " * (_depth(row) - margin) + row.lstrip(" \t")
            place = {"line": origin.line + number, "indent": len(moved) - len(row)}
            yield Piece(text=f"{moved}\n", origin=origin.model_copy(update=place))

    def _inside_literals(self, text: str) -> set[int]:
        inside: set[int] = set()
        line, at = 0, 0
        for found in self.inert.finditer(text):
            line, at = line + text.count("\n", at, found.start()), found.start()
            if not found[0].startswith("/*"):
                inside.update(range(line + 1, line + 1 + found[0].count("\n")))
        return inside


def indent_of(row: str) -> str:
    return row[: len(row) - len(row.lstrip(" \t"))]


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _depth(row: str) -> int:
    return len(indent_of(row).expandtabs(TAB_COLUMNS))


def split_list(code: str, more_brackets: str = "") -> list[str]:
    """The parts of masked code between the commas that are outside all brackets."""
    openers, closers = "([{" + more_brackets[::2], ")]}" + more_brackets[1::2]
    parts, depth = [""], 0
    for mark in code:
        depth += (mark in openers) - (mark in closers)
        if mark == "," and not depth:
            parts.append("")
        else:
            parts[-1] += mark
    return [part.strip() for part in parts if part.strip()]
