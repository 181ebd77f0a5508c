"""Runs an assignment's steps on one project, side by side wherever they are independent."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import partial
from threading import Event, Semaphore, Thread

from gradeline_sdk import (
    Attachment,
    GraderError,
    Outcome,
    Project,
    StepResult,
    ToolFailure,
    Verdict,
    Visibility,
)
from gradeline_sdk.remote.steps import Action

from .assignments.assignment import Assignment
from .handover import Handover, Offers
from .host import StepHost, Workshop
from .reuse import LUCK, Done, Question
from .turns import NOT_RUN, Turn, describe, step_result, verdicts

CANCELLED = "The grading was cancelled."
CANCEL_POLL_SECONDS = 0.1


class Chain:
    """One run. Its methods raise GraderError for the first step that had a fault."""

    def __init__(
        self,
        workshop: Workshop,
        assignment: Assignment,
        project: Project,
        cancel: Event | None = None,
        kept: Mapping[int, Done] | None = None,
    ) -> None:
        """The `kept` steps run only if another step asks for what they publish."""
        self._kept = kept or {}
        self._cancel = cancel or Event()
        self._workshop, self._assignment, self._project = workshop, assignment, project
        self._turns = [Turn(step) for step in assignment.steps]
        self._abandoned = False
        self._offers = Offers()
        self._cores = Semaphore(max(2, len(os.sched_getaffinity(0))))

    def grade(self) -> tuple[StepResult, ...]:
        self._side_by_side(self._grade_step, range(len(self._turns)))
        return tuple(step_result(turn.step, turn.outcome) for turn in self._turns)

    def done(self) -> list[Done]:
        """After `grade`."""
        return [Done(turn.outcome, turn.questions) for turn in self._turns]

    def latest(self, kind: str) -> str | None:
        """After `grade`: the last value of this kind that a step published."""
        return self._published(len(self._turns), set(), kind)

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
        finally:
            self._offers.close()
        for number, turn in enumerate(self._turns, 1):
            if turn.fault:
                raise GraderError(f"Step {number} ({turn.step.use}): {describe(turn.fault)}")

    def _grade_step(self, index: int) -> Outcome:
        own = self._turns[index]
        for turn in self._turns[:index]:
            if turn.step.required:
                own.questions |= self._await(turn).questions
                if turn.outcome.fraction < 1:
                    own.questions.add(LUCK)
                    why = f"This step did not run, because “{turn.step.title}” must pass first."
                    return NOT_RUN.model_copy(update={"summary": why})
        if kept := self._kept.get(index):
            own.is_kept = True
            own.questions.update(kept.questions)
            return kept.outcome
        with suppress(ToolFailure):
            return self._attempt("run", index)
        own.questions.add(LUCK)
        try:
            return self._attempt("run", index)
        except ToolFailure as failure:
            return self._blame(index, failure)

    def _attempt(self, action: Action, index: int) -> Outcome:
        turn = self._turns[index]
        step, questions = turn.step, {Question("step", index)}
        own = partial(self._published, index, questions)
        models = partial(self._published_for_model, index, questions)
        handover = Handover(self._offers, index, step.plugin.digest, partial(self._ended, index))
        given = self._workshop, self._assignment, step, self._project
        turn.host = StepHost(*given, own, models, questions.add, handover)
        with closing(turn.host) as host:
            if self._abandoned:
                raise GraderError(CANCELLED)
            outcome = step.plugin.perform(action, step.use, step.options, host) or NOT_RUN
        turn.publications = host.publications
        if variant := host.variant():
            outcome = variant.outcome(outcome)
        if any(test.status == Verdict.TIMEOUT for test in outcome.tests):
            questions.add(LUCK)
        turn.questions = turn.questions | questions  # A new set, as other steps may be reading it.
        return outcome if outcome.ran else outcome.model_copy(update={"fraction": 0.0})

    def _blame(self, index: int, failure: ToolFailure) -> Outcome:
        """A tool that fails twice is the submission's fault only if it works on the model."""
        twice = f"A tool failed twice: {describe(failure)}"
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

    def _published(self, index: int, questions: set[Question], kind: str) -> str | None:
        questions.add(Question("publishers", index, kind))
        for at in reversed(self._publishers(index, kind)):
            if (turn := self._await(self._turns[at])).is_kept:
                self._run_kept(at)
            questions |= turn.questions
            if kind in turn.publications:
                return turn.publications[kind]
        return None

    def _publishers(self, index: int, kind: str) -> list[int]:
        return [at for at in range(index) if kind in self._turns[at].step.description.publishes]

    def _ended(self, index: int, kind: str) -> list[int]:
        """Nothing is learnt of these steps, so one that was kept need not run."""
        return [at for at in self._publishers(index, kind) if self._await(self._turns[at])]

    def _run_kept(self, index: int) -> None:
        """If it now goes otherwise, the other kept steps can't be trusted either."""
        turn = self._turns[index]
        self._cores.release()
        with turn.rerun:
            self._cores.acquire()
            if turn.is_kept:
                try:
                    if verdicts(self._attempt("run", index)) != verdicts(turn.outcome):
                        raise GraderError("It did not do the same again.")
                except BaseException as fault:  # Even if the step that asked catches it.
                    turn.fault = fault
                    raise
                turn.is_kept = False

    def _published_for_model(self, index: int, questions: set[Question], kind: str) -> str | None:
        questions.add(Question("publishers", index, kind))
        if not (publishers := self._publishers(index, kind)):
            return None
        questions.add(Question("model"))
        if (model := self._for_model()) is None:
            return None
        try:
            model.rehearse(publishers[-1])
        except GraderError as fault:
            raise GraderError(f"The model solution fails. {fault}") from None
        return model._published(index, questions, kind)

    def _for_model(self) -> "Chain | None":
        if (solution := self._assignment.solution) is None:
            return None
        return Chain(
            self._workshop, self._assignment, self._assignment.project(solution), self._cancel
        )

    def _await(self, turn: Turn) -> Turn:
        """Waits for an earlier step, and lets another have the core meanwhile."""
        if not turn.ended.is_set():
            self._cores.release()
            turn.ended.wait()
            self._cores.acquire()
        if turn.fault:
            raise GraderError("An earlier step had a fault.")
        return turn
