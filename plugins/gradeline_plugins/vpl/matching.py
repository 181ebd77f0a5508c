"""VPL's four ways to compare output. The form of the expected text chooses among them."""

import re
from contextlib import suppress

from .patterns import finds

TOLERANCE = 0.0001
_QUOTED = re.compile(r'(\*?)"(.*)"', re.DOTALL)
_PATTERN = re.compile(r"/(.+)/([^/]*)", re.DOTALL)
_NUMBER_LIKE = re.compile(r"[-+.0-9][-+.0-9eE]*")
_WHOLE = re.compile(r"[-+]?[0-9]{1,400}|[-+]")
_FRACTION = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]*)?|[-+]\.")
_WORD = re.compile(rb"[a-z0-9\x80-\xff]+")


def accepts(expected: str, printed: str) -> bool:
    if quoted := _QUOTED.fullmatch(expected.strip()):
        text = quoted[2]
        forms = [printed, printed.removesuffix("\n")] if text[-1:] not in ("", "\n") else [printed]
        return text in forms or (bool(quoted[1]) and forms[-1].endswith(text))
    if pattern := _PATTERN.fullmatch(expected.strip()):
        return finds(pattern[1], pattern[2], printed)
    if _is_numbers(expected):
        wanted, got = _numbers(expected), _numbers(printed)
        if expected.lstrip().startswith("*"):
            got = got[max(0, len(got) - len(wanted)) :]
        return len(wanted) == len(got) and all(map(_is_close, wanted, got))
    words, said = (_WORD.findall(each.encode().lower()) for each in (expected, printed))
    return said[max(0, len(said) - len(words)) :] == words


def describe(expected: str) -> str:
    """What was wanted, for a student to read."""
    text = expected.strip()
    if quoted := _QUOTED.fullmatch(text):
        return f"Expected {'at the end' if quoted[1] else 'exactly'}:\n{quoted[2]}"
    if _PATTERN.fullmatch(text):
        return f"Expected something that fits this regular expression:\n{text}"
    if _is_numbers(text):
        which = "as the last numbers" if text.startswith("*") else "these numbers and no others"
        return f"Expected {which}:\n{text.removeprefix('*').strip()}"
    return f"Expected as the last words:\n{text}"


def _is_numbers(expected: str) -> bool:
    return all(_number(word) is not None for word in expected.replace("*", " ").split())


def _numbers(text: str) -> list[int | float]:
    return [each for each in map(_number, _NUMBER_LIKE.findall(text)) if each is not None]


def _number(word: str) -> int | float | None:
    """As C++ streams read it: one that is cut short, such as `-` or `2e`, is a zero."""
    for form, kind in ((_WHOLE, int), (_FRACTION, float)):
        if form.fullmatch(word):
            with suppress(ValueError):
                return kind(word)
            return kind(0)
    return None


def _is_close(wanted: int | float, got: int | float) -> bool:
    if isinstance(wanted, int):
        return isinstance(got, int) and got == wanted
    return abs(got) < 1e308 and abs(wanted - got) < TOLERANCE * (abs(wanted) or 1)
