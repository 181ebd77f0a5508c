"""What two gradings of one submission must agree on, and where they don't."""

from collections import Counter
from collections.abc import Iterator
from math import isclose

from gradeline_sdk import Frozen, Result, StepResult, TestResult


class StepVerdicts(Frozen):
    use: str
    fraction: float
    tests: dict[str, str]
    """Each test's status, by its label."""
    seed: int | None = None

    @classmethod
    def of(cls, step: StepResult) -> "StepVerdicts":
        seen: Counter[str] = Counter()
        tests = {}
        for test in step.tests:
            seen[name := label(test)] += 1
            tests[name if seen[name] == 1 else f"{name} ({seen[name]})"] = str(test.status)
        return cls(use=step.use, fraction=step.fraction, tests=tests, seed=step.seed)

    def differences(self, later: "StepVerdicts") -> list[str]:
        found = [
            f"{name}: {self.tests.get(name, 'absent')}, then {later.tests.get(name, 'absent')}"
            for name in self.tests | later.tests
            if self.tests.get(name) != later.tests.get(name)
        ]
        if not found and not isclose(self.fraction, later.fraction, abs_tol=1e-9):
            return [f"{percent(self.fraction)}, then {percent(later.fraction)}"]
        return found


class Verdicts(Frozen):
    status: str
    score: float | None
    steps: tuple[StepVerdicts, ...]

    @classmethod
    def of(cls, result: Result) -> "Verdicts":
        steps = tuple(map(StepVerdicts.of, result.steps))
        return cls(status=result.status, score=result.score, steps=steps)

    def differences(self, later: "Verdicts") -> Iterator[str]:
        if self.status != later.status:
            yield f"The status: {self.status}, then {later.status}"
            return
        if self.score != later.score:
            yield f"The score: {self.score}, then {later.score}"
        if [it.use for it in self.steps] != [it.use for it in later.steps]:
            yield "The steps are not the same."
            return
        for number, (old, new) in enumerate(zip(self.steps, later.steps, strict=True), 1):
            yield from (f"Step {number} ({old.use}): {it}" for it in old.differences(new))


def label(test: TestResult) -> str:
    return f"{test.group}.{test.name}" if test.group else test.name


def percent(fraction: float) -> str:
    return f"{round(100 * fraction, 2):g}%"
