"""Finds out which faulty targets some checks catch, believing only checks that are steady.

A test could fail at random, or by the clock, and so seem to catch everything. So each catch is put
to the proof, in an order that no test can foresee: the check must fail again on the same target,
and pass on controls, which behave like the original. A steady check gives the same result in any
order, so the chance in this changes no honest score.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import SystemRandom

from .bench import Bench, OutOfTime, Status, Target
from .vetting import Check

FIRST_PROOFS = 3
"""How often a check's first catch is repeated, and how many controls go with that."""
WRITTEN_LEEWAY = 50
"""A solution that was written apart may rightly take far more steps than a mutant."""
CHANCE = SystemRandom()


@dataclass
class Hunt:
    caught: dict[Target, Check] = field(default_factory=dict)
    missed: set[Target] = field(default_factory=set)
    """Checks ran it, and none failed."""
    unreached: set[Target] = field(default_factory=set)
    """No check runs its changed code."""
    untried: set[Target] = field(default_factory=set)
    """There was no time left for it."""
    unsteady: list[Check] = field(default_factory=list)


def hunt(
    bench: Bench, checks: Sequence[Check], targets: Sequence[Target], controls: Sequence[Target]
) -> Hunt:
    """The checks were vetted on subject 0. A mutant meets only those that run its code."""
    hunter = _Hunter(bench, checks, controls)
    with suppress(OutOfTime):
        hunter.run(targets)
    found = hunter.found
    found.untried = set(targets) - found.caught.keys() - found.missed - found.unreached
    return found


class _Hunter:
    def __init__(self, bench: Bench, checks: Sequence[Check], controls: Sequence[Target]) -> None:
        self._bench, self._controls = bench, controls
        self._checks = sorted(checks, key=lambda check: check.baseline.steps)
        self._proven: set[Check] = set()
        self._waiting: deque[Target] = deque()
        self.found = Hunt()

    def run(self, targets: Sequence[Target]) -> None:
        self._waiting.extend(targets)
        while self._waiting:
            while self._waiting:
                self._chase(self._waiting.popleft())
            for check in dict.fromkeys(self.found.caught.values()):
                if self._fails(check, CHANCE.choice(self._controls)):
                    self._dismiss(check)

    def _chase(self, target: Target) -> None:
        reaching = [
            it for it in self._checks if target.mutant < 0 or target.mutant in it.baseline.reached
        ]
        for check in reaching:
            status, trial = check.run(self._bench, target, _leeway(target))
            if status not in (Status.FAILED, Status.MISSING):
                continue
            if not self._proves(check, target, repeatable=not trial.stopped):
                self._dismiss(check)
                continue
            self.found.caught[target] = check
            # Neighbouring mutants tend to fall to the same test.
            self._checks.remove(check)
            self._checks.insert(0, check)
            return
        (self.found.missed if reaching else self.found.unreached).add(target)

    def _proves(self, check: Check, target: Target, repeatable: bool) -> bool:
        """A run that had to be stopped costs too much to repeat."""
        runs = list(islice(cycle(self._controls), FIRST_PROOFS))
        runs += [target] * FIRST_PROOFS if repeatable else []
        CHANCE.shuffle(runs)
        runs = runs[:1] if check in self._proven else runs
        self._proven.add(check)
        return all(self._fails(check, run) == (run == target) for run in runs)

    def _fails(self, check: Check, target: Target) -> bool:
        return check.run(self._bench, target, _leeway(target))[0] != Status.PASSED

    def _dismiss(self, check: Check) -> None:
        self._checks.remove(check)
        self.found.unsteady.append(check)
        for target in [it for it, by in self.found.caught.items() if by is check]:
            del self.found.caught[target]
            self._waiting.append(target)


def _leeway(target: Target) -> int:
    return WRITTEN_LEEWAY if target.subject else 1
