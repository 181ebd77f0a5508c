"""What differs between two sets of files. The template `web/differences.html` draws it."""

from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice

from gradeline_sdk import Files, decode, is_text

MAX_COMPARED_BYTES = 1_000_000
MAX_COMPARED_LINES = 5_000
"""Comparing can take time in the square of this."""
MAX_LINES_IN_ALL = 20_000
MAX_SHOWN_LINES = 400
MAX_SHOWN_FILES = 100


@dataclass(frozen=True)
class Difference:
    path: str
    kind: str
    lines: list[str]
    """Each opens with `+`, `-`, `@` or a space."""
    note: str = ""


def differences(old: Files, new: Files, *, with_renames: bool = True) -> list[Difference]:
    found: list[Difference] = []
    compared_lines = 0
    sources = _renames(old, new) if with_renames else {}
    paths = {*old, *new}.difference(sources.values())
    for path in sorted(path for path in paths if old.get(path) != new.get(path)):
        kind = "added" if path not in old else "deleted" if path not in new else "changed"
        kind = f"renamed from {sources[path]}" if path in sources else kind
        if len(found) >= MAX_SHOWN_FILES or compared_lines > MAX_LINES_IN_ALL:
            found.append(Difference(path, kind, [], "Too much differs to show it all."))
            continue
        before, after = old.get(sources.get(path, path), b""), new.get(path, b"")
        is_same = path in sources and before == after
        found.append(Difference(path, kind, *(([], "") if is_same else _compared(before, after))))
        compared_lines += min(before.count(b"\n"), after.count(b"\n"), MAX_COMPARED_LINES)
    return found


def _renames(old: Files, new: Files) -> dict[str, str]:
    """The old path of each renamed file: it is unchanged, or the only one, and mostly the same."""
    gone, added = sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys())
    if len(gone) == len(added) == 1:
        before, after = ({*(comparable_lines(it) or ())} for it in (old[gone[0]], new[added[0]]))
        if len(before & after) > max(len(before), len(after)) / 2:
            return {added[0]: gone[0]}
    by_content = {old[path]: path for path in gone if old[path]}
    return {path: source for path in added if (source := by_content.pop(new[path], None))}


def comparable_lines(content: bytes) -> list[str] | None:
    is_short = len(content) <= MAX_COMPARED_BYTES and content.count(b"\n") <= MAX_COMPARED_LINES
    lines = decode(content).splitlines() if is_short and (not content or is_text(content)) else None
    return None if lines and len(lines) > MAX_COMPARED_LINES + 1 else lines


def _compared(old: bytes, new: bytes) -> tuple[list[str], str]:
    before, after = comparable_lines(old), comparable_lines(new)
    if before is None or after is None:
        return [], f"Binary, or too long to compare: {len(old):,} bytes before, {len(new):,} after."
    lines = list(islice(unified_diff(before, after, lineterm=""), 2, MAX_SHOWN_LINES + 3))
    if not lines:
        return [], "Only its encoding or line ends differ." if before else "It is empty."
    is_cut = len(lines) > MAX_SHOWN_LINES
    return lines[:MAX_SHOWN_LINES], "More lines differ. Download it to see them." if is_cut else ""
