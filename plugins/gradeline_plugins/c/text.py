"""Reads the outline of C and C++ source, even where it doesn't compile."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

INERT = re.compile(
    r"""//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|R"([^\s()\\]{0,16})\(.*?(?:\)\1"|\Z)"""
    r"""|\b\d[\w.']*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""",
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\n|[^\n])*", re.MULTILINE)
_SCOPE = re.compile(r'(?:inline\s+)?namespace\b[^=;]*|extern\s*" *"\s*')
_TYPE = re.compile(r"\b(?:class|struct|union|enum)\b[^()]*$")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)|\[\[[^\[\]]*\]\]")
_CALLED = re.compile(r"(?<!\w)(~?\w+)\s*\(")
_NAMED = re.compile(r"(?<!\w)(\w+)\s*(?:final\s*)?(?:[=\[]|:(?!:)|$)")
_NEXT = re.compile(r"\s*(.?)", re.DOTALL)
WORD = re.compile(r"(?<![\w$])[^\W\d][\w$]*")
MAX_NESTING = 20


class Span(NamedTuple):
    start: int
    end: int


class Item(NamedTuple):
    """A declaration or a definition, outside any function."""

    start: int
    end: int
    head: str
    """What comes before its body."""
    has_body: bool
    members: tuple["Item", ...]

    @property
    def is_function(self) -> bool:
        return self.has_body and not _TYPE.search(self.head) and _has_parameters(self.head)

    @property
    def name(self) -> str:
        found = _CALLED.search(self.head) or _NAMED.search(self.head)
        return found[1] if found else ""


@dataclass(frozen=True)
class Text:
    """A file's text. Each view of it keeps every offset."""

    written: str

    @cached_property
    def masked(self) -> str:
        """Without comments, and with strings emptied."""
        return INERT.sub(_mask, self.written)

    @cached_property
    def directives(self) -> list[re.Match[str]]:
        """Each ends before any comment after it, which may go on for more lines."""
        whole = _DIRECTIVE.finditer(self.masked)
        bounds = ((it.start(), it.start() + len(it[0].rstrip())) for it in whole)
        return [found for each in bounds if (found := _DIRECTIVE.match(self.masked, *each))]

    @cached_property
    def code(self) -> str:
        """Without directives too."""
        return _DIRECTIVE.sub(lambda found: blank(found[0]), self.masked)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(WORD.findall(self.masked))

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return tuple(_items(self.code, 0, len(self.code), 0))

    @cached_property
    def functions(self) -> list[Item]:
        return [item for item in flattened(self.items) if item.is_function]

    @cached_property
    def mains(self) -> list[Item]:
        return [item for item in self.items if item.is_function and item.name == "main"]

    def line_at(self, offset: int) -> int:
        return self.written.count("\n", 0, offset) + 1

    def lines_of(self, item: Item) -> range:
        return range(self.line_at(item.start), self.line_at(item.end) + 1)

    def line(self, number: int) -> str:
        return "".join(self.written.split("\n")[number - 1 : number])


read = lru_cache(maxsize=256)(Text)


def flattened(items: tuple[Item, ...]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from flattened(item.members)


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def edited(text: str, changes: dict[Span, str]) -> str:
    """Replaces spans, keeping every line's number. Of spans that overlap, the first wins."""
    pieces, at = [], 0
    for (start, end), new in sorted(changes.items(), key=lambda it: (it[0].start, -it[0].end)):
        if start >= at:
            pieces += [text[at:start], new + "\n" * text.count("\n", start, end)]
            at = end
    return "".join(pieces) + text[at:]


def _mask(found: re.Match[str]) -> str:
    text = found[0]
    if text[0].isdigit():
        return text
    return blank(text) if text[0] == "/" or len(text) < 2 else f'"{blank(text[1:-1])}"'


def _has_parameters(head: str) -> bool:
    before, bracket, _ = head.rpartition(">")[2].partition("(")
    return "(" in head and ("operator" in head or not (bracket and "=" in before))


def _items(code: str, start: int, end: int, nesting: int) -> Iterator[Item]:
    depth, body = 0, None

    def item(stop: int) -> Item:
        first = stop - len(code[start:stop].lstrip())
        head = _ATTRIBUTE.sub(" ", code[first : body or stop][:2000]).strip(" \t\n;")
        is_class = body and nesting < MAX_NESTING and _TYPE.search(head)
        members = tuple(_items(code, body + 1, stop, nesting + 1)) if body and is_class else ()
        return Item(first, stop, head, body is not None, members)

    for found in re.compile(r"[{}();]|\b(?:public|private|protected)\s*:").finditer(
        code, start, end
    ):
        mark, at = found[0], found.end()
        if mark == "{" and not depth and _SCOPE.fullmatch(code[start : at - 1].lstrip()):
            start = at
        elif mark in "{(":
            body = at - 1 if mark == "{" and not depth else body
            depth += 1
        elif mark in ")}" and depth:
            depth -= 1
            following = _NEXT.match(code, at)
            goes_on = following and following[1] in (";", ",", "{")
            if mark == "}" and not depth and not goes_on and (last := item(at)).is_function:
                yield last
                start, body = at, None
        elif not depth:
            if mark == ";" and code[start : at - 1].strip():
                yield item(at)
            start, body = at, None
    if code[start:end].strip():
        yield item(end)
