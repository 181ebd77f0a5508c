"""How a step learns that it is being checked, and what it may tell the check."""

from collections.abc import Callable, Mapping, Sequence

from ..base import Frozen
from ..context import Context

SEED_VARIABLE = "GRADELINE_SEED"
"""If a command has it, it seeds the tested code's unseeded random numbers."""
DEFAULT_SEED = 1
ORDER_VARIABLE = "GRADELINE_ORDER"
"""If a command has it, it is `reversed`, or a seed by which to shuffle the tests."""


class Expectations(Frozen):
    """What each test expects, as text, by the test's name."""

    by_test: dict[str, tuple[str, ...]]


def declare_expected(context: Context, by_test: Callable[[], Mapping[str, Sequence[str]]]) -> None:
    """Lets a check see whether a hint gives an answer away. Ordinary grading does nothing here."""
    if context.find(Expectations):
        context.publish(Expectations(by_test={name: (*it,) for name, it in by_test().items()}))
