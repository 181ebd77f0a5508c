"""Grades on the side: it takes no warm process from students, and waits when told to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any, TypeVar, cast

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Context,
    Files,
    GraderError,
    Host,
    Outcome,
    Process,
    Result,
)
from gradeline_sdk.examining.conditions import Expectations

from ..assignments.assignment import Assignment, ChainStep
from ..grader import Grader
from ..host import StepHost
from .diverting import Relay, diverted, run_step
from .steps import part_with

STARTUP = Budget(cpu_seconds=60)
Value = TypeVar("Value")


@dataclass(frozen=True)
class Rehearser:
    grader: Grader
    cancel: Event = field(default_factory=Event)
    pause: Callable[[], None] = lambda: None
    """Called before each piece of work. It may wait, or raise at this and every later call."""

    def grade(
        self,
        assignment: Assignment,
        files: Files,
        variables: Mapping[str, str] | None = None,
        expectations: dict[int, Expectations] | None = None,
    ) -> Result:
        """Commands get the `variables`. What steps declare goes into `expectations`, by index."""

        def perform(index: int, step: ChainStep, host: StepHost) -> Outcome | None:
            aside = Aside(host, self.pause, variables or {}, inquiring=expectations is not None)
            outcome = run_step(step, aside)
            if aside.expectations and expectations is not None:
                expectations[index] = aside.expectations
            return outcome

        return self._grade(diverted(assignment, perform), files)

    def in_place_of(
        self,
        step: ChainStep,
        assignment: Assignment,
        files: Files,
        work: Callable[[Context], Value],
    ) -> Value:
        """Runs what the step needs, and then the work, with its context. Raises GraderError."""
        values: list[Value] = []

        def perform(index: int, its: ChainStep, host: StepHost) -> Outcome | None:
            if its is not step:
                return run_step(its, Aside(host, self.pause, {}))
            values.append(work(Context(cast(Host, _Patient(host, self.pause, {})))))
            return Outcome(fraction=1)

        result = self._grade(diverted(part_with(assignment, [step]), perform), files)
        if not values:
            raise GraderError(result.message or result.steps[-1].summary)
        return values[0]

    def _grade(self, assignment: Assignment, files: Files) -> Result:
        result = self.grader.grade(assignment, files, replenish=False, cancel=self.cancel)
        # An interruption must not pass for a fault of the assignment.
        self.pause()
        if self.cancel.is_set():
            raise InterruptedError
        return result


class Aside(Relay):
    """Services and builds get no variables, as they run no tested code and are shared."""

    def __init__(
        self,
        host: StepHost | Relay,
        pause: Callable[[], None],
        variables: Mapping[str, str],
        inquiring: bool = False,
    ) -> None:
        super().__init__(host)
        self._pause, self._variables, self._inquiring = pause, variables, inquiring
        self.expectations: Expectations | None = None

    def published(self, kind: str) -> str | None:
        if self._inquiring and kind == Expectations.__name__:
            return Expectations(by_test={}).model_dump_json()
        return self.host.published(kind)

    def publish(self, kind: str, json: str) -> None:
        if self._inquiring and kind == Expectations.__name__:
            self.expectations = Expectations.model_validate_json(json)
        else:
            self.host.publish(kind, json)

    def remember(self, key: str, json: str) -> None:
        """What was found under other conditions must never reach a student's grading."""
        if not self._variables:
            self.host.remember(key, json)

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed:
        return super().run(self._conditioned(command), files, stdin, budget, executable, collect)

    def start(self, command: Command, warm: bool) -> Process:
        process = super().start(self._conditioned(command), False)
        if warm:
            process.allow(STARTUP)
            if not isinstance(line := process.read_line(), bytes):
                raise GraderError(f"{command.argv[0]} stopped before it was ready: {line}")
            process.allow(Budget())
        return process

    def hand_on(self, command: Command) -> None:
        super().hand_on(self._conditioned(command))

    def take_over(self, command: Command, kind: str) -> Process | None:
        return super().take_over(self._conditioned(command), kind)

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str:
        self._pause()
        return super().ask(service, request, files, budget)

    def _conditioned(self, command: Command) -> Command:
        self._pause()
        return command.model_copy(update={"env": {**command.env, **self._variables}})


class _Patient(Aside):
    """For processes that are idle between their budgets, and so can wait there."""

    def start(self, command: Command, warm: bool) -> Process:
        return cast(Process, _Pausing(super().start(command, warm), self._pause))


@dataclass(frozen=True)
class _Pausing:
    process: Process
    pause: Callable[[], None]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.process, name)

    def allow(self, budget: Budget) -> None:
        self.pause()
        self.process.allow(budget)
