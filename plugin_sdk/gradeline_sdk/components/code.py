"""A project's definitions, and the way to find a function among them."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..context import Context
from ..files import Files
from .definitions import ComponentSyntax, Definition


@dataclass(frozen=True)
class Code:
    """A project, less its tests."""

    texts: Mapping[str, str]
    definitions: Sequence[Definition]

    @classmethod
    def read(cls, context: Context, syntax: ComponentSyntax, files: Files) -> "Code":
        texts = syntax.code(files)
        return cls(texts, list(syntax.outline(context, texts)))

    def find(self, function: str, near: str = "") -> list[Definition]:
        """Every overload of `name`, `Class.name` or `file.name`, in the likeliest place."""
        named = [
            it
            for it in self.definitions
            if it.kind == "function" and f".{place_of(it)}.{it.name}".endswith(f".{function}")
        ]
        best = min(named, key=lambda it: (place_of(it) != near, it.file.count("/")), default=None)
        return [it for it in named if best and (it.file, it.owner) == (best.file, best.owner)]


def place_of(definition: Definition) -> str:
    return ".".join(filter(None, [stem(definition.file), definition.owner]))


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
