"""What changed between two reports. It knows nothing that their reader may not see."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeVar

from gradeline_feedback import Report
from gradeline_feedback.report import ShownStep, ShownTest
from gradeline_sdk import Verdict

from ..web.differences import Difference, differences

T = TypeVar("T")


@dataclass(frozen=True)
class ChangedTest:
    name: str
    group: str
    before: Verdict | None
    after: Verdict | None
    """Here and in `before`, None if that report has no such test."""


@dataclass(frozen=True)
class ChangedStep:
    before: ShownStep | None
    after: ShownStep | None
    title: str
    tests: list[ChangedTest]
    new_hints: list[str]
    past_hints: list[str]
    """Only a few hints are shown at a time, so the test behind one of these may still fail."""


def changed_steps(old: Report, new: Report) -> list[ChangedStep]:
    olds, news = (_keyed([(it.use, it.title, it) for it in each.steps]) for each in (old, new))
    found = []
    for key in news | olds:
        before, after = olds.get(key), news.get(key)
        # Beside a withheld step, every test of the other would look added or removed.
        is_known = not any(each and each.withheld for each in (before, after))
        old_hints, new_hints = (_hints(each) if is_known else [] for each in (before, after))
        step = ChangedStep(
            before,
            after,
            key[1],
            _changed_tests(before, after, only_shared=not is_known),
            [each for each in new_hints if each not in old_hints],
            [each for each in old_hints if each not in new_hints],
        )
        if step.tests or step.new_hints or step.past_hints or _tally(before) != _tally(after):
            found.append(step)
    return found


def changed_files(old: Report, new: Report) -> list[Difference]:
    before, after = ({it.path: it.text.encode() for it in each.sources} for each in (old, new))
    names_before, names_after = {*before, *old.other_files}, {*after, *new.other_files}
    others = {*old.other_files, *new.other_files}
    shown = differences(*({p: it[p] for p in it.keys() - others} for it in (before, after)))
    return shown + [
        Difference(path, "added" if path in names_after else "deleted", [], "It isn't shown here.")
        for path in sorted(others & (names_before ^ names_after))
    ]


def _changed_tests(
    before: ShownStep | None, after: ShownStep | None, *, only_shared: bool
) -> list[ChangedTest]:
    """Those that newly fail come first."""
    olds, news = (
        _keyed([(it.group, it.name, it.status) for it in _tests(step) if not it.hint_only])
        for step in (before, after)
    )
    changed = [
        ChangedTest(key[1], key[0], olds.get(key), news.get(key))
        for key in news | olds
        if olds.get(key) != news.get(key) and (not only_shared or (key in olds and key in news))
    ]
    return sorted(changed, key=lambda it: (it.after is None, it.after == Verdict.PASSED))


def _keyed(named: list[tuple[str, str, T]]) -> dict[tuple[str, str, int], T]:
    """Those of one name are told apart by their order."""
    seen: Counter[tuple[str, str]] = Counter()
    keyed = {}
    for kind, name, item in named:
        seen[kind, name] += 1
        keyed[kind, name, seen[kind, name]] = item
    return keyed


def _tests(step: ShownStep | None) -> tuple[ShownTest, ...]:
    return step.tests if step else ()


def _hints(step: ShownStep | None) -> list[str]:
    return [each.name for each in _tests(step) if each.hint_only]


def _tally(step: ShownStep | None) -> tuple[float | None, int, int] | None:
    return (step.fraction, step.tests_passed, step.tests_counted) if step else None
