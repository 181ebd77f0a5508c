"""What is particular to fragments of Java."""

import re

from gradeline_sdk import Dialect, FragmentSyntax

from .text import NOT_CODE, SOURCES, masked, stem

KEYWORDS = frozenset(
    """abstract boolean break byte case catch char class continue default do double else enum
    extends false final finally float for if implements import instanceof int interface io java lang
    long new null out package println private protected public record return short static super
    switch this throw throws true try util var void while""".split()  # noqa: SIM905
)
_PUBLIC_TYPE = re.compile(r"\bpublic\s+(?:\w+\s+){0,2}?(?:class|interface|enum|record)\s+([\w$]+)")
_ESCAPE = re.compile(r"\\\\|\\u+(00[0-7][0-9a-fA-F])")


def _top(code: str) -> int:
    package = re.search(r"\bpackage\s+[\w$.]+\s*;.*\n", code)
    return package.end() if package else 0


def _spelled_out(text: str) -> str:
    """javac reads `\\u007d` as a brace, before it looks for comments and strings."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], text)


def _adapted(text: str, path: str, before: str) -> str:
    """Students make their classes public, which only the one that names the file may be."""
    around, code = masked(before), masked(text)
    for found in _PUBLIC_TYPE.finditer(code):
        so_far = around + code[: found.start()]
        if so_far.count("{") == so_far.count("}") and found[1] != stem(path):
            text = f"{text[: found.start()]}/*  */{text[found.start() + len('public') :]}"
    return text


DIALECT = Dialect(inert=NOT_CODE, top=_top)
FRAGMENT_SYNTAX = FragmentSyntax(
    dialect=DIALECT,
    source_patterns=SOURCES,
    keywords=KEYWORDS,
    imports=re.compile(r"(?:\s*import\s+[\w$.*\s]+;)+"),
    spelled_out=_spelled_out,
    adapted=_adapted,
)
