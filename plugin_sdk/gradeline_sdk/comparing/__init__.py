"""Compares what a program wrote with what was expected."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Annotated

from pydantic import StringConstraints, TypeAdapter, ValidationError
from pydantic_core import SchemaError

from ..errors import GraderError
from .diff import ACTUAL, EXPECTED, SHOWN_LINES, Row, line_diff, show

SPACE = " \t\r\f\v"
WHOLE_LINE = re.compile(r".*\n|.+")
TOKEN = re.compile(r"\S+", re.ASCII)
NUMBER = r"[-+]?(?:\d{1,400}(?:\.\d{1,400})?|\.\d{1,400})(?:[eE][-+]?\d{1,3})?"
NUMBER_OR_TEXT = re.compile(rf"(?P<number>{NUMBER})|[^\W\d]+|\S", re.ASCII)
Same = Callable[[re.Match[str], re.Match[str]], bool]


class Comparer(StrEnum):
    EXACT = "exact"
    LINES = "lines"
    IGNORE_CASE = "ignore-case"
    TOKENS = "tokens"
    NUMBERS = "numbers"
    PATTERN = "pattern"
    ANY_ORDER = "any-order"


def difference(
    expected: bytes,
    actual: bytes,
    comparer: Comparer = Comparer.LINES,
    *,
    tolerance: float = 0,
    relative_tolerance: float = 0,
) -> str | None:
    """None if the two agree, and else how they differ, for a student to read."""
    if expected == actual and comparer != Comparer.PATTERN:
        return None
    wanted, got = (side.decode(errors="surrogateescape") for side in (expected, actual))
    match comparer:
        case Comparer.EXACT:
            return _by_lines(WHOLE_LINE.findall(wanted), WHOLE_LINE.findall(got), str)
        case Comparer.LINES:
            return _by_lines(_lines(wanted), _lines(got), str)
        case Comparer.IGNORE_CASE:
            return _by_lines(_lines(wanted), _lines(got), str.casefold)
        case Comparer.TOKENS:
            return _by_tokens(wanted, got, TOKEN, lambda one, other: one[0] == other[0])
        case Comparer.NUMBERS:
            return _by_tokens(wanted, got, NUMBER_OR_TEXT, _within(tolerance, relative_tolerance))
        case Comparer.PATTERN:
            return _by_pattern(expected.decode(errors="replace"), actual.decode(errors="replace"))
        case Comparer.ANY_ORDER:
            return _in_any_order(Counter(_lines(wanted)), Counter(_lines(got)))


def _lines(text: str) -> list[str]:
    """Without the space at the end of each, or the blank ones at the end."""
    text = text.rstrip(SPACE + "\n")
    return [line.rstrip(SPACE) for line in text.split("\n")] if text else []


def _by_lines(expected: list[str], actual: list[str], key: Callable[[str], str]) -> str | None:
    keys = list(map(key, expected)), list(map(key, actual))
    if keys[0] == keys[1]:
        return None
    wanted, got = map("\n".join, keys)
    remark = ""
    if wanted.casefold() == got.casefold():
        remark = "Only capital and small letters differ.\n"
    elif "".join(wanted.split()) == "".join(got.split()):
        remark = "Only spaces or line ends differ.\n"
    return remark + show(list(line_diff(expected, actual, *keys)))


def _within(tolerance: float, relative_tolerance: float) -> Same:
    """In decimal, so that a difference of exactly the tolerance is within it."""
    absolute, relative = Decimal(str(tolerance)), Decimal(str(relative_tolerance))

    def same(expected: re.Match[str], actual: re.Match[str]) -> bool:
        if expected[0] == actual[0] or not (expected["number"] and actual["number"]):
            return expected[0] == actual[0]
        wanted = Decimal(expected[0])
        return abs(Decimal(actual[0]) - wanted) <= max(absolute, relative * abs(wanted))

    return same


def _by_tokens(expected: str, actual: str, token: re.Pattern[str], same: Same) -> str | None:
    for wanted, got in zip_longest(token.finditer(expected), token.finditer(actual)):
        if not (wanted and got and same(wanted, got)):
            line = actual.count("\n", 0, got.start() if got else len(actual.rstrip())) + 1
            where = "on" if wanted and got else "too much, from" if got else "too little, after"
            rows = [("@", f"{where} line {line} of yours")]
            return show([*rows, *_token_rows(EXPECTED, wanted), *_token_rows(ACTUAL, got)])
    return None


def _token_rows(sign: str, token: re.Match[str] | None) -> Iterator[Row]:
    if token:
        yield sign, token[0]


def _in_any_order(expected: Counter[str], actual: Counter[str]) -> str | None:
    rows = [
        (sign, line)
        for sign, lines in ((EXPECTED, expected - actual), (ACTUAL, actual - expected))
        for line in islice(lines.elements(), SHOWN_LINES + 1)
    ]
    return show([("@", "lines that are missing or extra, in any order"), *rows]) if rows else None


def _by_pattern(pattern: str, actual: str) -> str | None:
    expected, lines = _lines(pattern), _lines(actual)
    whole = "\n".join(expected)
    if not is_found(rf"\A(?:{whole})\z", "\n".join(lines)):
        rows = [("@", "the whole must fit this regular expression")]
        rows += [*((EXPECTED, line) for line in expected), *((ACTUAL, line) for line in lines)]
        return show(rows)
    return None


def is_found(pattern: str, text: str) -> bool:
    """Whether a regular expression, in Rust's syntax, fits somewhere in the text."""
    try:
        _matcher(pattern).validate_python(text)
    except ValidationError:
        return False
    return True


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> TypeAdapter[str]:
    """pydantic's engine never backtracks, so no output can keep the grader busy."""
    try:
        return TypeAdapter(Annotated[str, StringConstraints(pattern=pattern)])
    except SchemaError as error:
        reason = str(error).rpartition("error: ")[2]
        written = pattern.removeprefix(r"\A(?:").removesuffix(r")\z")
        raise GraderError(f"The pattern {written!r:.200} is not valid: {reason}") from None
