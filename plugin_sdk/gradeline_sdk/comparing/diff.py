"""Shows how two texts differ, with their invisible characters made visible."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

CONTEXT_LINES = 2
COMPARED_LINES = 200
SHOWN_LINES = 12
"""Of each side."""
SHOWN_CHARACTERS = 120
MARKS = {
    " ": ("·", "a space"),
    "\t": ("→", "a tab"),
    "\r": ("␍", "a carriage return"),
    "\n": ("↵", "a line end"),
}
LONE_SPACE = re.compile(r"(?<=\S) (?=\S)")
"""Between two words, it shows without a mark."""
ESCAPED_BYTES = range(0xDC80, 0xDD00)
"""Where `surrogateescape` puts bytes that aren't UTF-8."""

EXPECTED, ACTUAL = "+", "-"
"""A diff is the change to make, so that a report shows the right lines in green."""

Row = tuple[str, str]
"""A sign (EXPECTED, ACTUAL, a space for both, or `@`), and a line."""


def line_diff(
    expected: Sequence[str],
    actual: Sequence[str],
    expected_keys: Sequence[str],
    actual_keys: Sequence[str],
) -> Iterator[Row]:
    """The lines from the first that differs on. Lines with equal keys are equal."""
    first = _agreeing(expected_keys, actual_keys)
    start = max(first - CONTEXT_LINES, 0)
    window = slice(start, start + COMPARED_LINES)
    matcher = SequenceMatcher(None, expected_keys[window], actual_keys[window], autojunk=False)
    expected, actual = expected[window], actual[window]
    for group in matcher.get_grouped_opcodes(CONTEXT_LINES):
        yield "@", f"from line {start + group[0][3] + 1} of yours"
        for kind, expected_from, expected_to, actual_from, actual_to in group:
            if kind != "equal":
                yield from ((EXPECTED, line) for line in expected[expected_from:expected_to])
            sign = " " if kind == "equal" else ACTUAL
            yield from ((sign, line) for line in actual[actual_from:actual_to])


def show(rows: Sequence[Row]) -> str:
    """The first rows of each kind, and a key to the marks in them."""
    firsts = [next((line for sign, line in rows if sign == side), "") for side in "-+"]
    column = max(_agreeing(*firsts) - SHOWN_CHARACTERS // 2, 0)
    column = column if max(map(len, firsts)) > SHOWN_CHARACTERS else 0
    room = dict.fromkeys("-+ @", SHOWN_LINES)
    lines, changed = [], ""
    for sign, line in rows:
        room[sign] -= 1
        if room[sign] == -1 and sign in "-+":
            lines.append(f"{sign} … and more")
        if room[sign] < 0 or (sign in " @" and min(room.values()) < 0):
            continue
        if sign == "@":
            lines.append(f"@@ {line} @@")
        elif sign == " ":
            lines.append(f"  {_revealed(_part(line, 0), marks=False)}")
        else:
            words = LONE_SPACE.split(_part(line, column if line in firsts else 0))
            shown = " ".join(_revealed(word, marks=True) for word in words)
            changed += "".join(words)
            lines.append(f"{sign} {shown or '(an empty line)'}")
    marks = [f"{mark} is {name}" for it, (mark, name) in MARKS.items() if it in changed]
    return "\n".join([*lines, f"({', '.join(['+ is expected', '- is yours', *marks])})"])


def _agreeing(one: Sequence[str], other: Sequence[str]) -> int:
    """How many lines, or characters, the two start with in common."""
    unequal = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(unequal, min(len(one), len(other)))


def _part(line: str, column: int) -> str:
    end = column + SHOWN_CHARACTERS
    return ("…" if column else "") + line[column:end] + ("…" if line[end:] else "")


def _revealed(line: str, *, marks: bool) -> str:
    def shown(character: str) -> str:
        if character in MARKS:
            return MARKS[character][0] if marks else character.strip("\r\n")
        if ord(character) in ESCAPED_BYTES:
            return f"<byte {ord(character) & 0xFF:02X}>"
        if unicodedata.category(character)[0] in ("CZM" if marks else "CZ"):
            return f"<U+{ord(character):04X}>"
        return character

    return "".join(map(shown, line))
