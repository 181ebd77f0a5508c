"""Splits source code into coloured pieces, line by line, in bounded time."""

import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

# Lexers take quadratic time on some texts. Ordinary code needs a fraction of this allowance.
CPU_SECONDS_PER_CHARACTER = 5e-6
CPU_SECONDS_PER_FILE = 0.01
TOKENS_BETWEEN_CHECKS = 16

KINDS = (
    (Comment.Preproc, "keyword"),
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "number"),
    (Name.Decorator, "number"),
    (Name.Function, "name"),
    (Name.Class, "name"),
)

Piece = tuple[str, str]
"""A kind, empty for plain text, and the text."""


def lexer_for(path: str) -> Lexer | None:
    file = PurePosixPath(path)
    return _lexer_named(f"file{file.suffix}" if file.suffix else file.name)


def pieces_by_line(lexer: Lexer | None, lines: list[str]) -> list[list[Piece]]:
    """The pieces of each line. Joined, they are exactly that line."""
    found: list[list[Piece]] = [[]]
    for kind, text in _pieces(lexer, "\n".join(lines) + "\n"):
        first, *others = text.split("\n")
        if first:
            found[-1].append((kind, first))
        found += [[(kind, part)] if part else [] for part in others]
    return found[: len(lines)]


def _pieces(lexer: Lexer | None, text: str) -> Iterator[Piece]:
    """Neighbours differ in kind."""
    start, done, kind = 0, 0, ""
    if lexer:
        turns = _turns(CPU_SECONDS_PER_FILE + CPU_SECONDS_PER_CHARACTER * len(text))
        for _, (_, token, part) in zip(turns, lexer.get_tokens_unprocessed(text), strict=False):
            if not text.startswith(part, done):
                break
            if part and (its_kind := _kind(token)) != kind:
                yield kind, text[start:done]
                start, kind = done, its_kind
            done += len(part)
    if kind:
        yield kind, text[start:done]
        start = done
    yield "", text[start:]


def _turns(cpu_seconds: float) -> Iterator[int]:
    """Yields until the time is spent, forgiving one long pause, such as a garbage collection."""
    start = checked = time.thread_time()
    longest = 0.0
    while checked - start - longest < cpu_seconds:
        yield from range(TOKENS_BETWEEN_CHECKS)
        previous, checked = checked, time.thread_time()
        longest = max(longest, checked - previous)


@lru_cache(maxsize=256)
def _lexer_named(name: str) -> Lexer | None:
    found = find_lexer_class_for_filename(name) or find_lexer_class_for_filename(name.lower())
    return found() if found else None


@lru_cache(maxsize=1024)
def _kind(token: _TokenType) -> str:
    return next((kind for family, kind in KINDS if token[: len(family)] == family), "")
