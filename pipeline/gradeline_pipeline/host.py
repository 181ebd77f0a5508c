"""What the grader does for one attempt at one step."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Files,
    Folder,
    GraderError,
    Process,
    Project,
    Variant,
)

from .assignments.assignment import Assignment, ChainStep
from .assignments.folder import proper_path
from .handover import Handover
from .memory import Memory
from .plugins.guest import exempt_packages
from .policy import Policy
from .reuse import LUCK, Question

if TYPE_CHECKING:
    from gradeline_sandbox import Sandbox, Terminal


Lookup: TypeAlias = Callable[[str], str | None]
"""From a kind to the latest value that earlier steps published."""


@dataclass(frozen=True)
class Workshop:
    """What all gradings share."""

    sandbox: "Sandbox"
    memory: Memory
    policy: Policy
    is_busy: bool = False


class StepHost:
    """The SDK's Host."""

    def __init__(
        self,
        workshop: Workshop,
        assignment: Assignment,
        step: ChainStep,
        project: Project,
        published: Lookup,
        published_for_model: Lookup,
        note: Callable[[Question], None] = lambda question: None,
        handover: Handover | None = None,
    ) -> None:
        """Whatever the step learns of the assignment must be told to `note`."""
        self._note, self._handover = note, handover
        self._sandbox, self._memory = workshop.sandbox, workshop.memory
        self._assignment, self._step, self._project = assignment, step, project
        self._published, self._published_for_model = published, published_for_model
        self.policy, self._is_busy = workshop.policy, workshop.is_busy
        self._processes: list[tuple[Command, Process]] = []
        self._closed = False
        self.publications: dict[str, str] = {}

    def close(self) -> None:
        """Ends the step's processes, and lets it start no more. Any thread may call this."""
        self._closed = True
        for _, process in list(self._processes):
            process.close()

    @property
    def scope(self) -> str:
        return self._assignment.scope_of(self._step)

    def variant(self) -> Variant | None:
        """What an earlier step put in the submission's place, if any did."""
        found = self._published(Variant.__name__)
        return Variant.model_validate_json(found) if found else None

    def project(self) -> Project:
        if variant := self.variant():
            return variant.project
        # A copy, so that a step that changes its dictionaries changes no other step's.
        return self._project.model_copy(deep=True)

    def model(self) -> Project | None:
        self._note(Question("model"))
        if found := self._published_for_model(Variant.__name__):
            return Variant.model_validate_json(found).project
        solution = self._assignment.solution
        return None if solution is None else self._assignment.project(solution)

    def assignment_files(self, folder: str) -> Files:
        folder = proper_path(posixpath.normpath(folder.replace("\\", "/")).strip("/"))
        self._note(Question("files", name=folder))
        return self._assignment.folder(folder)

    def publish(self, kind: str, json: str) -> None:
        if kind not in self._step.description.publishes:
            raise GraderError(f"The step published {kind}, which its `publishes` doesn't list.")
        self.publications[kind] = json

    def published(self, kind: str) -> str | None:
        return self._published(kind)

    def published_for_model(self, kind: str) -> str | None:
        return self._published_for_model(kind)

    def recall(self, key: str) -> str | None:
        index = next(at for at, step in enumerate(self._assignment.steps) if step is self._step)
        self._note(Question("cached", index, key))
        return self._memory.recall(self.scope, key)

    def remember(self, key: str, json: str) -> None:
        self._memory.remember(self.scope, key, value=json)

    def store(self, files: Files) -> Folder:
        return self._sandbox.store(files)

    def build(self, command: Command, files: Files, budget: Budget) -> Folder:
        # An uploaded plugin could pass off a student's code as a build.
        hosts = self.policy.network_hosts if self._step.plugin.trusted else ()
        return self._sandbox.build(self._complete(command), files, budget, hosts)

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed:
        done = self._sandbox.run(self._complete(command), files, stdin, budget, executable, collect)
        if done.limit:
            self._note(LUCK)
        return done

    def start(self, command: Command, warm: bool) -> Process:
        return self._owned(command, self._sandbox.start(self._complete(command), warm))

    def is_busy(self) -> bool:
        return self._is_busy

    def hand_on(self, command: Command) -> None:
        started = [pair for pair in self._processes if pair[0] == command]
        if not started:
            raise GraderError("The step handed on a process that it does not have.")
        if self._handover:
            self._processes.remove(started[-1])
            self._handover.give(*started[-1])

    def take_over(self, command: Command, kind: str) -> Process | None:
        process = self._handover.take(command, kind) if self._handover else None
        return process and self._owned(command, process)

    def _owned(self, command: Command, process: Process) -> Process:
        self._processes.append((command, process))
        if self._closed:
            process.close()
        return process

    def open_terminal(
        self,
        command: Command,
        files: Files,
        executable: Sequence[str],
        budget: Budget,
        size: tuple[int, int],
    ) -> "Terminal":
        """No part of the SDK's Host. The caller closes it."""
        return self._sandbox.open_terminal(self._complete(command), files, executable, budget, size)

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str:
        return self._sandbox.ask(self._complete(service), request, files, budget)

    def warm_up(self, command: Command, service: bool) -> None:
        self._sandbox.warm_up(self._complete(command), service)

    def _complete(self, command: Command) -> Command:
        if self._closed:
            raise GraderError("The step is over, so it can start nothing more.")
        toolchain = command.toolchain or self._step.plugin.toolchain
        # Trusted steps too, since their commands may come from options or from uploaded steps.
        self.policy.check_limits(command.limits)
        if not (self._step.plugin.trusted and toolchain == self._step.plugin.toolchain):
            self.policy.check_packages(toolchain, exempt_packages())
        return command.model_copy(update={"toolchain": toolchain})
