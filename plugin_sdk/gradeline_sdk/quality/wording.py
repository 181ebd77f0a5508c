"""Tells a student which of their tests could not help to catch anything, and why."""

from collections.abc import Iterator, Sequence

from ..standard.shared import count
from .bench import Status
from .lab import Judgement
from .language import WrittenTest

MOST_NAMED = 3
NO_TESTS = "No tests of your own were found. Write some, and upload them with your code."
INTROSPECTION = "reflection, reading code or starting another program"


def unused_tests(judgement: Judgement, original: str, *, named: bool) -> Iterator[str]:
    """Sentences. `original` is what tests must pass on; only if `named` are such tests named."""
    tests, statuses = judgement.inspection.tests, judgement.vetting.statuses
    if not tests:
        yield NO_TESTS
    yield from _sentence(judgement.idle, "having no assertion that can fail", named=True)
    for status, reason in (
        (Status.FAILED, f"failing on {original}"),
        (Status.MISSING, f"needing something that {original} doesn't have"),
        (Status.BARRED, f"using {INTROSPECTION}"),
    ):
        having = [it for it in tests if statuses.get(it.id) == status and it not in judgement.idle]
        yield from _sentence(having, reason, named=named)
    unsteady = [test for check in judgement.hunt.unsteady for test in check.tests]
    yield from _sentence(unsteady, "giving different results for the same behaviour", named=named)


def out_of_time(untried: int, noun: str, total_seconds: float) -> Iterator[str]:
    if untried:
        yield (
            f"The {total_seconds:g} seconds of CPU time ran out with {count(untried, noun)} still "
            "to try. Make your slowest tests quicker."
        )


def _sentence(tests: Sequence[WrittenTest], reason: str, *, named: bool) -> Iterator[str]:
    if tests:
        names = ", ".join(test.name for test in tests[:MOST_NAMED])
        listing = f": {names}{' and others' * (len(tests) > MOST_NAMED)}" if named else ""
        yield f"{count(len(tests), 'test')} did not count, for {reason}{listing}."
