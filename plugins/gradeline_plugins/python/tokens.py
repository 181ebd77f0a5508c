"""Python's tokens, for comparing submissions."""

import keyword
import re
from collections.abc import Iterator

from gradeline_sdk import Syntax, Token, Tokeniser

from .build import SOURCES

LIBRARY = """
    print input len range enumerate zip sorted reversed sum min max abs round int float str bool
    list dict set tuple open isinstance super any all map filter ord chr divmod join split strip
    lower upper startswith endswith format items keys values setdefault readlines __init__ __str__
    __repr__ __eq__ ValueError TypeError KeyError IndexError assertEqual assertTrue assertFalse
    assertRaises raises
"""
SYNTAX = Syntax(
    skipped=r"#.*|\\\n",
    strings="(?i:[rbuft]{0,2})(?:{})".replace(
        "{}",
        "|".join(
            rf"{q * 3}(?s:\\.|[^\\])*?(?:{q * 3}|\\?\Z)|{q}(?>(?s:\\.|[^{q}\\\n])*){q}?"
            for q in "'\""
        ),
    ),
    is_keyword=keyword.iskeyword,
    library=frozenset(LIBRARY.split()),
    keeps_line_ends=True,
)
FORMATTED = re.compile(r"r?[ft]", re.IGNORECASE)
FIELD = re.compile(r"\{[^{}]*\}")
DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def tokenise(text: str) -> Iterator[Token]:
    lines = text.split("\n")
    function_indent: int | None = None
    for statement in _statements(text):
        _, first, line = statement[0]
        if first in ("import", "from") or all(kind == "literal" for kind, _, _ in statement):
            continue
        source = lines[line - 1].expandtabs()
        indent = len(source) - len(source.lstrip())
        if function_indent is not None and indent <= function_indent:
            function_indent = None
            yield "break", "", line
        if first in ("def", "class", "@", "async") and function_indent is None:
            function_indent = indent if first in ("def", "async") else None
            yield "break", "", line
        yield from statement
        yield "word", ";", statement[-1][2]


def _statements(text: str) -> Iterator[list[Token]]:
    statement: list[Token] = []
    depth = 0
    for token in SYNTAX.scan(text + "\n\n"):
        kind, word, line = token
        # A bracket that is never closed must not swallow the functions after it.
        depth = 0 if word == "def" else max(0, depth + DEPTH_CHANGE.get(word, 0))
        if kind == "literal" and FORMATTED.match(word):
            statement.append((kind, FIELD.sub("{}", word[1:]), line))
        elif word not in ("\n", ";"):
            if word in (")", "]", "}") and statement and statement[-1][1] == ",":
                statement.pop()
            statement.append(token)
        elif statement and not depth:
            yield statement
            statement = []
    if statement:
        yield statement


TOKENISER = Tokeniser(SOURCES, tokenise)
