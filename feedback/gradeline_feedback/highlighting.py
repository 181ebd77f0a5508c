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
        for index, part in enumerate(text.split("\n")):
            if index:
                found.append([])
            if found[-1] and found[-1][-1][0] == kind:
                found[-1][-1] = (kind, found[-1][-1][1] + part)
            elif part:
                found[-1].append((kind, part))
    return found[: len(lines)]


def _pieces(lexer: Lexer | None, text: str) -> Iterator[Piece]:
    done = 0
    if lexer:
        turns = _turns(CPU_SECONDS_PER_FILE + CPU_SECONDS_PER_CHARACTER * len(text))
        for _, (_, token, part) in zip(turns, lexer.get_tokens_unprocessed(text), strict=False):
            if not text.startswith(part, done):
                break
            yield _kind(token), part
            done += len(part)
    yield "", text[done:]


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
