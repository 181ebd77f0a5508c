"""What is particular to fragments of Java."""

import re

from gradeline_sdk import Dialect, FragmentSyntax

from .text import NOT_CODE, SOURCES

KEYWORDS = frozenset(
    """abstract boolean break byte case catch char class continue default do double else enum
    extends false final finally float for if implements import instanceof int interface io java lang
    long new null out package println private protected public record return short static super
    switch this throw throws true try util var void while""".split()  # noqa: SIM905
)
_ESCAPE = re.compile(r"\\\\|\\u+(00[0-7][0-9a-fA-F])")


def _top(code: str) -> int:
    package = re.search(r"\bpackage\s+[\w$.]+\s*;.*\n", code)
    return package.end() if package else 0


def _spelled_out(text: str) -> str:
    """javac reads `\\u007d` as a brace, before it looks for comments and strings."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], text)


DIALECT = Dialect(inert=NOT_CODE, top=_top)
FRAGMENT_SYNTAX = FragmentSyntax(
    dialect=DIALECT,
    source_patterns=SOURCES,
    keywords=KEYWORDS,
    imports=re.compile(r"(?:\s*import\s+[\w$.*\s]+;)+"),
    spelled_out=_spelled_out,
)
