"""Plain words for tools' messages, from a plugin's catalogue."""

import re
import tomllib
from functools import cached_property
from pathlib import Path


class Explanations:
    """A TOML file of tables, each from a pattern to a sentence in which {0} is its first group."""

    def __init__(self, path: Path, *, anywhere: bool = False, flags: int = 0) -> None:
        """Patterns must fit the start of a message, unless `anywhere`."""
        self._path, self._flags = path, flags
        self._find = re.search if anywhere else re.match

    @cached_property
    def _tables(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(self._path.read_text("utf-8"))

    def first(self, table: str, message: str) -> str:
        """The sentence of the first pattern that fits, or nothing."""
        for pattern, sentence in self._tables[table].items():
            if found := self._find(pattern, message, self._flags):
                return sentence.format(*found.groups())
        return ""
