"""How a plugin turns source into the tokens by which submissions are compared."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

Token: TypeAlias = tuple[Literal["word", "name", "literal", "break"], str, int]
"""Its kind, text and line.

A word is the language's own: a keyword, an operator or a library's name. A name is one that the
author chose, and could change. A break parts code whose order is free, such as two methods.
"""

NUMBER = r"\.?\d(?:[eE][+-]\d|[\w.]|'(?=\d{3}))*"
OPERATOR = r"\+\+|--|&&|\|\||<<|->|::|[-+*/%&|^<>=!]=|\S"
COMPOUND = frozenset(("+=", "-=", "*=", "/=", "%=", "++", "--"))


@dataclass(frozen=True)
class Tokeniser:
    patterns: tuple[str, ...]
    """The files that it reads."""
    tokenise: Callable[[str], Iterable[Token]]
    """It must accept any text, also one that doesn't compile."""


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """Enough of a language to find its tokens. The patterns may have no capturing groups."""

    skipped: str
    """A regular expression for comments, and for whatever else is no evidence."""
    strings: str
    is_keyword: Callable[[str], bool]
    library: Set[str] = frozenset()
    """Functions that are words where they are called. Leave out those that students define."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Keywords that are easily swapped for another, and that other."""
    types: Set[str] = frozenset()
    """Keywords that declare a variable, which is read as if it were assigned afterwards."""
    keeps_line_ends: bool = False

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(
            rf"[^\S\n]*+(?:(\n)|({self.skipped})|({self.strings}|{NUMBER})"
            rf"|((?:[^\W\d]|\$)[\w$]*+)(?=(\s*+\())?|({OPERATOR})|\Z)",
            re.MULTILINE,
        )

    def scan(self, text: str) -> list[Token]:
        """With shorthand spelt out, so that `n++` and `n += 1` are both `n = n + 1`."""
        tokens: list[Token] = []
        for token in self._as_written(text):
            _, word, line = token
            if word in COMPOUND and tokens and tokens[-1][0] == "name":
                tokens += (("word", "=", line), tokens[-1], ("word", word[0], line))
                if word[1] != "=":
                    tokens.append(("literal", "1", line))
            elif word == "=" and len(tokens) > 1 and tokens[-2][1] in self.types:
                tokens += (("word", ";", line), tokens[-1], token)
            else:
                tokens.append(token)
        return tokens

    def _as_written(self, text: str) -> Iterator[Token]:
        line, is_keyword, library = 1, self.is_keyword, self.library
        for line_end, skipped, literal, name, call, operator in self._pattern.findall(text):
            if operator:
                yield "word", operator, line
            elif name:
                if is_keyword(name) or (call and name in library):
                    yield "word", self.synonyms.get(name, name), line
                else:
                    yield "name", name, line
            elif line_end:
                if self.keeps_line_ends:
                    yield "word", line_end, line
                line += 1
            else:
                if literal:
                    # Formatters swap one kind of quotes for the other.
                    yield "literal", literal.replace("'", '"').replace('\\"', '"'), line
                line += (skipped or literal).count("\n")


def split_at_braces(tokens: Iterable[Token]) -> list[Token]:
    """Drops the braces, and puts breaks around each function, type and member."""
    kept: list[Token] = []
    start = depth_in_function = 0
    for token in tokens:
        _, text, line = token
        if text not in ("{", "}"):
            kept.append(token)
        if text not in ("{", "}", ";"):
            continue
        if depth_in_function:
            depth_in_function += (text == "{") - (text == "}")
        elif text == "{" and any(word == "(" for _, word, _ in kept[start:]):
            depth_in_function = 1
        if not depth_in_function:
            kept.append(("break", "", line))
            start = len(kept)
    return kept
