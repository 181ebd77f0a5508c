"""Compares two sets of files, and merges two people's changes to one."""

from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from itertools import islice, pairwise

from gradeline_sdk import Files

from .drafts import changes_between
from .files import editable_text

MAX_COMPARED_LINES = 5_000
"""Comparing can take time in the square of this."""
MAX_SHOWN_LINES = 400
MAX_SHOWN_FILES = 100


@dataclass(frozen=True)
class Difference:
    path: str
    kind: str
    lines: list[str]
    """Each opens with `+`, `-`, `@` or a space."""
    note: str = ""


def differences(old: Files, new: Files) -> list[Difference]:
    found = []
    for at, path in enumerate(changes_between(old, new)):
        kind = "added" if path not in old else "deleted" if path not in new else "changed"
        if at < MAX_SHOWN_FILES:
            found.append(Difference(path, kind, *_compared(old.get(path, b""), new.get(path, b""))))
        else:
            found.append(Difference(path, kind, [], "Too many files differ to show them all."))
    return found


def merged(base: bytes | None, mine: bytes | None, theirs: bytes | None) -> bytes | None:
    """A text file with both sides' changes, or None if any two of those touch."""
    if not (base and mine and theirs) or None in map(_lines, (base, mine, theirs)):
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


def _lines(content: bytes) -> list[str] | None:
    text = editable_text(content) if content.count(b"\n") <= MAX_COMPARED_LINES else None
    return None if text is None else text.splitlines()


def _compared(old: bytes, new: bytes) -> tuple[list[str], str]:
    before, after = _lines(old), _lines(new)
    if before is None or after is None:
        return [], f"Binary, or too long to compare: {len(old):,} bytes before, {len(new):,} after."
    lines = list(islice(unified_diff(before, after, lineterm=""), 2, MAX_SHOWN_LINES + 3))
    if not lines:
        return [], "Only its encoding or line ends differ." if before else "It is empty."
    is_cut = len(lines) > MAX_SHOWN_LINES
    return lines[:MAX_SHOWN_LINES], "More lines differ. Download it to see them." if is_cut else ""
