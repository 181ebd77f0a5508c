"""Runs an assignment's steps on one project, side by side wherever they are independent."""

import os
import traceback
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Semaphore, Thread

from gradeline_sdk import (
    Attachment,
    GraderError,
    Outcome,
    Project,
    StepResult,
    ToolFailure,
    Visibility,
)
from gradeline_sdk.remote.steps import Action

from .assignments.assignment import Assignment, ChainStep
from .host import StepHost, Workshop

NOT_RUN = Outcome(fraction=0, ran=False)
CANCELLED = "The grading was cancelled."
CANCEL_POLL_SECONDS = 0.1


@dataclass
class _Turn:
    """One step's part in one run of the chain. Others read it only once it has ended."""

    step: ChainStep
    ended: Event = field(default_factory=Event)
    outcome: Outcome = NOT_RUN
    publications: dict[str, str] = field(default_factory=dict)
    fault: BaseException | None = None
    host: StepHost | None = None


class Chain:
    """One run. Its methods raise GraderError for the first step that had a fault."""

    def __init__(
        self,
        workshop: Workshop,
        assignment: Assignment,
        project: Project,
        cancel: Event | None = None,
    ) -> None:
        self._cancel = cancel or Event()
        self._workshop, self._assignment, self._project = workshop, assignment, project
        self._turns = [_Turn(step) for step in assignment.steps]
        self._abandoned = False
        self._cores = Semaphore(max(2, len(os.sched_getaffinity(0))))

    def grade(self) -> tuple[StepResult, ...]:
        self._side_by_side(self._grade_step, range(len(self._turns)))
        return tuple(_result(turn.step, turn.outcome) for turn in self._turns)

    def latest(self, kind: str) -> str | None:
        """After `grade`: the last value of this kind that a step published."""
        return self._published(len(self._turns), kind)

    def prepare(self) -> None:
        self._side_by_side(partial(self._attempt, "prepare"), range(len(self._turns)))

    def rehearse(self, index: int) -> None:
        """Runs one step, and the earlier ones that it may depend on, once each."""
        earlier = [at for at in range(index) if self._turns[at].step.description.publishes]
        self._side_by_side(partial(self._attempt, "run"), [*earlier, index])

    def _side_by_side(self, work: Callable[[int], Outcome], indexes: Iterable[int]) -> None:
        def take_turn(index: int) -> None:
            turn = self._turns[index]
            try:
                with self._cores:
                    turn.outcome = work(index)
            except BaseException as fault:  # A plugin may even call sys.exit.
                turn.fault = fault
            finally:
                turn.ended.set()

        threads = [Thread(target=take_turn, args=(index,), daemon=True) for index in indexes]
        for thread in threads:
            thread.start()
        try:
            for thread in threads:
                while thread.is_alive() and not self._cancel.is_set():
                    thread.join(CANCEL_POLL_SECONDS)
            if self._cancel.is_set():
                raise GraderError(CANCELLED)
        except BaseException:  # Also Ctrl-C, and a job's timeout.
            self._abandoned = True
            for host in filter(None, (turn.host for turn in self._turns)):
                host.close()
            raise
        for number, turn in enumerate(self._turns, 1):
            if turn.fault:
                raise GraderError(f"Step {number} ({turn.step.use}): {_describe(turn.fault)}")

    def _grade_step(self, index: int) -> Outcome:
        for turn in self._turns[:index]:
            if turn.step.required and self._await(turn).outcome.fraction < 1:
                why = f"This step did not run, because “{turn.step.title}” must pass first."
                return NOT_RUN.model_copy(update={"summary": why})
        with suppress(ToolFailure):
            return self._attempt("run", index)
        try:
            return self._attempt("run", index)
        except ToolFailure as failure:
            return self._blame(index, failure)

    def _attempt(self, action: Action, index: int) -> Outcome:
        turn = self._turns[index]
        step = turn.step
        lookups = partial(self._published, index), partial(self._published_for_model, index)
        turn.host = StepHost(self._workshop, self._assignment, step, self._project, *lookups)
        with closing(turn.host) as host:
            if self._abandoned:
                raise GraderError(CANCELLED)
            outcome = step.plugin.perform(action, step.use, step.options, host) or NOT_RUN
        turn.publications = host.publications
        if variant := host.variant():
            outcome = variant.outcome(outcome)
        return outcome if outcome.ran else outcome.model_copy(update={"fraction": 0.0})

    def _blame(self, index: int, failure: ToolFailure) -> Outcome:
        """A tool that fails twice is the submission's fault only if it works on the model."""
        twice = f"A tool failed twice: {_describe(failure)}"
        if (model := self._for_model()) is None:
            raise GraderError(f"{twice}\nWith no solution/, the fault may be the grader's.")
        try:
            model.rehearse(index)
        except GraderError as fault:
            raise GraderError(f"{twice}\nThe model solution fails too. {fault}") from None
        details = Attachment(
            name="tool-failure.txt",
            content=failure.details.encode(errors="replace"),
            visibility=Visibility.HIDDEN,
        )
        attachments = (details,) if failure.details else ()
        return Outcome(fraction=0, summary=str(failure), attachments=attachments)

    def _published(self, index: int, kind: str) -> str | None:
        for turn in reversed(self._turns[:index]):
            if kind in turn.step.description.publishes and kind in self._await(turn).publications:
                return turn.publications[kind]
        return None

    def _published_for_model(self, index: int, kind: str) -> str | None:
        publishers = [
            at for at in range(index) if kind in self._turns[at].step.description.publishes
        ]
        if not publishers or (model := self._for_model()) is None:
            return None
        try:
            model.rehearse(publishers[-1])
        except GraderError as fault:
            raise GraderError(f"The model solution fails. {fault}") from None
        return model._published(index, kind)

    def _for_model(self) -> "Chain | None":
        if (solution := self._assignment.solution) is None:
            return None
        return Chain(
            self._workshop, self._assignment, self._assignment.project(solution), self._cancel
        )

    def _await(self, turn: _Turn) -> _Turn:
        """Waits for an earlier step, and lets another have the core meanwhile."""
        if not turn.ended.is_set():
            self._cores.release()
            turn.ended.wait()
            self._cores.acquire()
        if turn.fault:
            raise GraderError("An earlier step had a fault.")
        return turn


def _result(step: ChainStep, outcome: Outcome) -> StepResult:
    # The instructor's choice holds even if the step didn't run, or its plugin forgot it.
    visibility = max(step.visibility, outcome.visibility, key=list(Visibility).index)
    fraction = outcome.fraction
    if step.points and outcome.earned_points is not None and outcome.ran:
        fraction = min(1, outcome.earned_points / step.points)
    return StepResult(
        **{**dict(outcome), "visibility": visibility, "fraction": fraction},
        use=step.use,
        title=step.title,
        points=step.points,
        factor=step.factor,
    )


def _describe(fault: BaseException) -> str:
    if isinstance(fault, ToolFailure):
        return f"{fault}\n{fault.details}".strip()
    if isinstance(fault, GraderError):
        return str(fault)
    return "The step crashed.\n" + "".join(traceback.format_exception(fault)).strip()
