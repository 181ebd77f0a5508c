"""What a language supplies in order to get component tests."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..context import Context
from ..dialect import Dialect
from ..files import Files

NAME = re.compile(r"(?<![\w$])[^\W\d][\w$]*")
Stub = Literal["crash", "idle"]
STUBS: tuple[Stub, Stub] = ("crash", "idle")


@dataclass(frozen=True, kw_only=True)
class Definition:
    """A part of a file, outside any function. A class's members are listed as well as the class."""

    kind: Literal["function", "class", "value", "import", "prototype"]
    name: str
    """Empty for an import that may bring any name."""
    owner: str = ""
    """The class that holds it, as in `Outer.Inner`."""
    file: str
    start: int
    text: str
    code: str
    """The text, with spaces for what can't name anything."""
    body: int = 0
    """Where a function's body starts in its text."""
    signature: str = ""
    """Equal for two definitions if one can stand in for the other."""
    parameters: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        """All that it names, other than by being called so itself."""
        return frozenset(
            NAME.findall(re.sub(rf"\b{re.escape(self.name)}\b", " ", self.code, count=1))
        )

    def holds(self, other: "Definition") -> bool:
        same_file = self.file == other.file
        return same_file and self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, kw_only=True)
class ComponentSyntax:
    dialect: Dialect
    code: Callable[[Files], dict[str, str]]
    """The text of each source file that is not a test."""
    outline: Callable[[Context, Mapping[str, str]], Iterable[Definition]]
    """In the order of the text. It must get past a syntax error in one function."""
    stub: Callable[[Definition, Stub], str]
    """The function, with a body that crashes, or one that does nothing."""
    forward: Callable[[Definition, Definition], str]
    """The first function, with a body that only passes its parameters on to the second."""
    prototype: Callable[[Definition], str] | None = None
    """Declares a function ahead of its definition. Given only if all files share their names."""
