"""Wording and look-ups that the standard steps share."""

from typing import TypeVar

from ..context import Context
from ..results import Outcome, TestResult, Verdict
from .language import Build

Built = TypeVar("Built", bound=Build)

NOT_COMPILED = Outcome(
    fraction=0, ran=False, summary="This did not run, because your code did not compile."
)


def usable_build(context: Context, kind: type[Built]) -> Built | None:
    build = context.find(kind)
    return build if build and build.usable else None


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def tally(tests: tuple[TestResult, ...]) -> str:
    counted = [test for test in tests if test.status != Verdict.SKIPPED]
    passed = sum(test.status == Verdict.PASSED for test in counted)
    return f"{passed} of {count(len(counted), 'test')} passed."
