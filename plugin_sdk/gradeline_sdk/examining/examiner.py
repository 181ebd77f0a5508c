"""What a language supplies so that its reference tests can be judged."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..components.definitions import ComponentSyntax
from ..files import Files
from ..quality.language import Testable


@dataclass(frozen=True, kw_only=True)
class Examiner:
    language: Testable[Any, Any]
    syntax: ComponentSyntax
    is_comment: Callable[[re.Match[str]], bool]
    """Of what the dialect's `inert` found."""
    as_reference: Callable[[str, Sequence[str], str, Files], tuple[str, str]]
    """Makes a file of one test fit to join the reference tests, and gives its path and text.

    It takes the text, the file's outer classes with the test's own first, a word that no other
    test has, and the reference tests. The file's name must be one that `hints` knows it by.
    """

    def uncommented(self, text: str) -> str:
        """Without comments, blank lines or spaces at the ends of lines, other than in literals."""
        inert = self.syntax.dialect.inert
        text = inert.sub(lambda it: " " if self.is_comment(it) else it[0], text)
        spaces = re.compile(
            rf"(?:{inert.pattern})|(?P<gap>(?>(?:[ \t]*+\n)+)|[ \t]++)", inert.flags
        )
        return spaces.sub(lambda it: "\n" if "\n" in (it["gap"] or "") else it[0], text).lstrip(
            "\n"
        )
