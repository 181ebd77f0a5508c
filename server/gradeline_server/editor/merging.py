"""Merges two people's changes to one file."""

from difflib import SequenceMatcher
from itertools import pairwise

from ..web.differences import comparable_lines


def merged(base: bytes | None, mine: bytes | None, theirs: bytes | None) -> bytes | None:
    """A text file with both sides' changes, or None if any two of those touch."""
    if not (base and mine and theirs) or None in map(comparable_lines, (base, mine, theirs)):
        return None
    lines = base.splitlines(keepends=True)
    edits = sorted(_edits(lines, mine) | _edits(lines, theirs))
    if any(first[1] >= second[0] for first, second in pairwise(edits)):
        return None
    for start, end, new in reversed(edits):
        lines[start:end] = new
    return b"".join(lines)


def _edits(lines: list[bytes], content: bytes) -> set[tuple[int, int, tuple[bytes, ...]]]:
    new = content.splitlines(keepends=True)
    return {
        (start, end, tuple(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, lines, new).get_opcodes()
        if kind != "equal"
    }
