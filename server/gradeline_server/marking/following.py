"""Where a place in one submission is in another, if its code is unchanged. A pure function."""

import re
from dataclasses import replace
from difflib import Match, SequenceMatcher
from functools import cache
from posixpath import basename

from gradeline_sdk import Files, decode

from .marks import Place

MAX_COMPARED_LINES = 5_000
"""Comparing can take time in the square of this."""
MAX_QUOTED_LINES = 12
MAX_QUOTED_CHARACTERS = 1_500


class Follower:
    def __init__(self, old: Files, new: Files) -> None:
        self._old, self._new = old, new
        self._lines = cache(_lines)
        self._matches = cache(self._compare)

    def follow(self, place: Place) -> Place | None:
        """None if what it is about has changed, or can't be told from its copies."""
        if not place.file:
            return place if self._old == self._new else None
        if place.file not in self._old:
            return None
        path = self._successor(place.file)
        if path and self._old[place.file] == self._new[path]:
            return replace(place, file=path)
        if place.first_line is None or place.last_line is None:
            return None
        start, size = place.first_line - 1, place.last_line - place.first_line + 1
        lines = self._lines(self._old[place.file])
        for match in self._matches(place.file, path) if path else ():
            is_inside = match.a <= start and start + size <= match.a + match.size
            if path and is_inside and _says_something(lines[match.a : match.a + match.size]):
                first = match.b + start - match.a + 1
                return Place(path, first, first + size - 1)
        block = lines[start : start + size]
        if _says_something(block) and len(self._find(block, self._old)) == 1:
            moved = self._find(block, self._new)
            return moved[0] if len(moved) == 1 else None
        return None

    def quote(self, place: Place) -> str:
        """The old code at that place."""
        if place.first_line is None or place.file not in self._old:
            return ""
        lines = self._lines(self._old[place.file])[place.first_line - 1 : place.last_line]
        return "\n".join(lines[:MAX_QUOTED_LINES])[:MAX_QUOTED_CHARACTERS]

    def _successor(self, path: str) -> str | None:
        if path in self._new:
            return path
        fresh = self._new.keys() - self._old.keys()
        same_content = [each for each in fresh if self._new[each] == self._old[path]]
        same_name = [each for each in fresh if basename(each) == basename(path)]
        return next((found[0] for found in (same_content, same_name) if len(found) == 1), None)

    def _compare(self, old_path: str, new_path: str) -> list[Match]:
        old, new = self._lines(self._old[old_path]), self._lines(self._new[new_path])
        if max(len(old), len(new)) > MAX_COMPARED_LINES:
            return []
        return SequenceMatcher(None, old, new).get_matching_blocks()

    def _find(self, block: list[str], files: Files) -> list[Place]:
        return [
            Place(path, at + 1, at + len(block))
            for path, content in files.items()
            for lines in [self._lines(content)]
            for at, line in enumerate(lines)
            if line == block[0] and lines[at : at + len(block)] == block
        ]


def _lines(content: bytes) -> list[str]:
    return [line.rstrip() for line in decode(content).split("\n")]


def _says_something(lines: list[str]) -> bool:
    """A lone brace or a blank line matches any other."""
    return any(re.search(r"\w", line) for line in lines)
