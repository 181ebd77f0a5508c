"""What a check finds, and what its stages work on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gradeline_sdk import Frozen, Result, StepResult
from gradeline_sdk.examining.conditions import Expectations
from gradeline_sdk.examining.mutants import Survivor
from pydantic import Field

from ..assignments.assignment import Assignment, ChainStep
from ..rehearsals.rehearser import Rehearser
from ..rehearsals.steps import part_with
from ..rehearsals.verdicts import StepVerdicts

TITLES = {
    "model": "The model gets full marks",
    "starter": "The starter does not",
    "repeats": "Repeated runs agree",
    "order": "Order and chance make no difference",
    "limits": "The limits leave headroom",
    "hints": "No hint gives an answer away",
    "mutants": "The reference tests catch the model's mutants",
}
MOST_DETAILS = 100
MOST_DETAIL_CHARACTERS = 2000


class Status(StrEnum):
    PASSED = "passed"
    REMARK = "remark"
    """Doubtful, and for the instructor to judge."""
    FAILED = "failed"
    UNCHECKED = "unchecked"


class Check(Frozen):
    status: Status
    message: str
    details: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What it had to leave out, and why."""
    mutants: tuple[Survivor, ...] = ()


def found(status: Status, message: str, details: Iterable[str] = ()) -> Check:
    listed = [it[:MOST_DETAIL_CHARACTERS] for it in dict.fromkeys(details)]
    more = [f"… and {len(listed) - MOST_DETAILS} more."] if listed[MOST_DETAILS:] else []
    return Check(status=status, message=message, details=(*listed[:MOST_DETAILS], *more))


class NamedCheck(Check):
    name: str
    title: str


class Soundness(Frozen):
    sound: bool
    """Every stage has run, and none has failed."""
    checks: tuple[NamedCheck, ...]


class Progress(Frozen):
    """All that is known after some stages."""

    checks: dict[str, Check] = Field(default_factory=dict)
    model: Result | None = None
    """Its first grading, if that gave a score."""
    expectations: dict[int, Expectations] = Field(default_factory=dict)
    """By the step's index."""

    @property
    def next_stage(self) -> str | None:
        return next((name for name in TITLES if name not in self.checks), None)

    @property
    def soundness(self) -> Soundness:
        checks = tuple(
            NamedCheck(name=name, title=TITLES[name], **dict(check))
            for name, check in self.checks.items()
        )
        failed = any(it.status is Status.FAILED for it in checks)
        return Soundness(sound=not (failed or self.next_stage), checks=checks)


@dataclass(frozen=True)
class Difference:
    step: ChainStep | None
    """None for a grading that gave no score."""
    text: str


@dataclass(frozen=True)
class Case:
    rehearser: Rehearser
    assignment: Assignment
    progress: Progress
    runs: int

    def graded_steps(self) -> Iterator[tuple[int, ChainStep, StepResult]]:
        """Each step, with its index and how the model first did in it."""
        assert self.progress.model
        for index, step in enumerate(self.assignment.steps):
            yield index, step, self.progress.model.steps[index]

    def again(
        self,
        indexes: Sequence[int],
        variables: Mapping[str, str] | None = None,
        changed: Assignment | None = None,
    ) -> list[Difference]:
        """Runs these steps on the model once more, perhaps with changed options."""
        whole = changed or self.assignment
        part = part_with(whole, [whole.steps[index] for index in indexes])
        result = self.rehearser.grade(part, whole.solution or {}, variables)
        if result.status != "graded":
            return [Difference(None, result.message)]
        results = {id(step): its for step, its in zip(part.steps, result.steps, strict=True)}
        return [
            Difference(step, f"{place(index, step)}: {text}")
            for index, step, first in self.graded_steps()
            if index in indexes
            for text in StepVerdicts.of(first).differences(
                StepVerdicts.of(results[id(whole.steps[index])])
            )
        ]


def place(index: int, step: ChainStep) -> str:
    return f"Step {index + 1} ({step.use})"
