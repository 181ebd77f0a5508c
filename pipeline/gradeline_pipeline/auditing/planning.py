"""Decides which tests must meet which code, and which of those that catch some are shown."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from gradeline_sdk import Frozen
from gradeline_sdk.examining.crossing import OfferedTest

NEARLY_EVERYONE = 0.8
FEWEST_FAILURES = 3


class Entry(Frozen):
    """One submission, as far as planning needs it."""

    tests: tuple[OfferedTest, ...] = ()
    code: str = ""
    passes: bool = False
    """It passes every reference test. Only then can a classmate's test show a gap in those."""
    reference: dict[str, bool]
    """Whether it passes each reference test, by its label. Empty if none could be run."""


class Written(NamedTuple):
    submission: int
    id: str


@dataclass(frozen=True)
class Plan:
    suites: dict[int, list[str]]
    """By submission, the ids of the tests that no earlier one has."""
    suspects: dict[int, list[int]]
    """The submissions that pass, under the first that has the same code."""


def plan(entries: Mapping[int, Entry]) -> Plan:
    """Large suites go first, so that many of the others have nothing new and needn't run."""
    suites: dict[int, list[str]] = {}
    seen: set[str] = set()
    for submission in sorted(entries, key=lambda it: (-len(entries[it].tests), it)):
        for test in entries[submission].tests:
            if test.fingerprint not in seen:
                seen.add(test.fingerprint)
                suites.setdefault(submission, []).append(test.id)
    alike: dict[str, list[int]] = {}
    for submission in sorted(it for it in entries if entries[it].passes):
        alike.setdefault(entries[submission].code, []).append(submission)
    return Plan(suites, {same[0]: same for same in alike.values()})


def fewest(caught: Mapping[Written, Set[int]], sizes: Mapping[Written, int]) -> list[Written]:
    """Few tests, and short ones, that together catch all that any does.

    A test that much code fails may ask for what the assignment doesn't, and be turned down. So
    there is a second round without the first one's tests and their equals.
    """
    chosen: list[Written] = []
    for _ in range(2):
        taken = [caught[it] for it in chosen]
        pool = {test: found for test, found in caught.items() if found not in taken}
        left: set[int] = set().union(*pool.values())
        while left:
            chosen.append(min(pool, key=lambda it: (-len(left & pool[it]), sizes[it], it)))
            left -= pool[chosen[-1]]
    return chosen


def often_failed(entries: Mapping[int, Entry]) -> dict[str, tuple[int, int]]:
    """The reference tests that nearly everyone fails: how many do, and of how many.

    Code that passes no test at all says nothing about any one of them.
    """
    tried = [it.reference for it in entries.values() if any(it.reference.values())]
    tried = tried or [it.reference for it in entries.values() if it.reference]
    labels = dict.fromkeys(label for it in tried for label in it)
    failed = {label: sum(it.get(label) is False for it in tried) for label in labels}
    return {
        label: (count, len(tried))
        for label, count in failed.items()
        if count >= max(NEARLY_EVERYONE * len(tried), FEWEST_FAILURES)
    }
