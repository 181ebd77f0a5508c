"""Finds out which of a suite's tests pass on a subject, and so are fit to judge its variants."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from .bench import Bench, OutOfTime, Status, Target, Trial
from .language import WrittenTest

STEP_FACTOR, SPARE_STEPS = 10, 20_000
CPU_FACTOR, SPARE_CPU_SECONDS = 30, 2


@dataclass(frozen=True, eq=False)
class Check:
    """One test that passes alone, or those of a file that pass only after its others have run."""

    tests: tuple[WrittenTest, ...]
    ids: tuple[str, ...]
    """All that must run for them."""
    baseline: Trial

    def run(self, bench: Bench, target: Target, leeway: int = 1) -> tuple[Status, Trial]:
        """The status of the first of its tests that doesn't pass. Leeway multiplies the limits."""
        steps = leeway * (STEP_FACTOR * self.baseline.steps + SPARE_STEPS)
        seconds = leeway * (CPU_FACTOR * self.baseline.cpu_seconds + SPARE_CPU_SECONDS)
        trial = bench.run(target, self.ids, steps, seconds)
        statuses = (trial.statuses[self.ids.index(test.id)] for test in self.tests)
        return next((it for it in statuses if it != Status.PASSED), Status.PASSED), trial


@dataclass
class Vetting:
    statuses: dict[str, Status] = field(default_factory=dict)
    """By id. A test that there was no time left for has none."""
    checks: list[Check] = field(default_factory=list)


def vet(bench: Bench, tests: Sequence[WrittenTest], subject: int = 0) -> Vetting:
    """Runs each test alone. Those that fail get a second chance, with the rest of their file."""
    vetting = Vetting()
    by_file: dict[str, list[WrittenTest]] = {}
    with suppress(OutOfTime):
        for test in tests:
            trial = bench.run(Target(subject), [test.id])
            vetting.statuses[test.id] = status = trial.statuses[0]
            if status == Status.PASSED:
                vetting.checks.append(Check((test,), (test.id,), trial))
            if status in (Status.PASSED, Status.FAILED) and not trial.stopped:
                by_file.setdefault(test.file, []).append(test)
        for together in by_file.values():
            _vet_together(bench, together, Target(subject), vetting)
    return vetting


def _vet_together(bench: Bench, tests: list[WrittenTest], target: Target, vetting: Vetting) -> None:
    ids = tuple(test.id for test in tests)
    if len(ids) == 1 or all(vetting.statuses[id] == Status.PASSED for id in ids):
        return
    trial = bench.run(target, ids)
    dependent = tuple(
        test
        for test, status in zip(tests, trial.statuses, strict=True)
        if status == Status.PASSED != vetting.statuses[test.id]
    )
    if dependent:
        vetting.statuses |= {test.id: Status.PASSED for test in dependent}
        vetting.checks.append(Check(dependent, ids, trial))
