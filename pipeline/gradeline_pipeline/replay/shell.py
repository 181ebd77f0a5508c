"""Opens a shell in a sandbox like the last one that a step used."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from gradeline_sdk import Budget, Command, Completed, Files, GraderError, Outcome, Process

from ..assignments.assignment import Assignment, ChainStep
from ..grader import Grader
from ..host import StepHost
from ..rehearsals.diverting import Relay, diverted, run_step
from ..rehearsals.rehearser import Aside
from ..rehearsals.steps import part_with, settings_of
from ..running import TERMINAL_VARIABLES

if TYPE_CHECKING:
    from gradeline_sandbox import Terminal

SESSION = Budget(cpu_seconds=600, wall_seconds=8 * 3600)
SHELL = ("bash", "--norc", "-i")


@dataclass
class _Use:
    command: Command
    files: dict[str, bytes] = field(default_factory=dict)
    executable: list[str] = field(default_factory=list)


def open_shell(
    grader: Grader,
    assignment: Assignment,
    files: Files,
    index: int,
    size: tuple[int, int],
    variables: Mapping[str, str],
) -> "Terminal":
    """Runs the step first, to learn its command and files. Raises GraderError."""
    part = part_with(assignment, [assignment.steps[index]])
    opened: list[Terminal] = []

    def perform(at: int, step: ChainStep, host: StepHost) -> Outcome | None:
        if at < len(part.steps) - 1 or opened:
            return run_step(step, Aside(host, lambda: None, variables))
        recorder = _Recorder(host)
        try:
            run_step(step, Aside(recorder, lambda: None, variables))
        finally:  # A step that breaks down is the one that most needs a shell.
            opened.append(_open(host, step, recorder.last, size))
        return Outcome(fraction=1)

    result = grader.grade(diverted(part, perform), files, replenish=False)
    if not opened:
        raise GraderError(result.message)
    return opened[0]


def _open(host: StepHost, step: ChainStep, use: _Use | None, size: tuple[int, int]) -> "Terminal":
    project, use = host.project(), use or _Use(Command(argv=()))
    files = {**project.own, **project.provided, **project.data, **use.files}
    if isinstance(folder := settings_of(step).get("tests"), str):
        tests = host.assignment_files(folder)
        files = {f".reference/{path}": content for path, content in tests.items()} | files
    own = {"PS1": f"{step.use}:\\w$ ", "STEP_COMMAND": shlex.join(use.command.argv)}
    changes = {"argv": SHELL, "env": TERMINAL_VARIABLES | use.command.env | own}
    command = use.command.model_copy(update=changes)
    return host.open_terminal(command, files, use.executable, SESSION, size)


class _Recorder(Relay):
    last: _Use | None = None

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed:
        self.last = _Use(command, dict(files), list(executable))
        return super().run(command, files, stdin, budget, executable, collect)

    def start(self, command: Command, warm: bool) -> Process:
        self.last = _Use(command)
        return cast(Process, _Recorded(super().start(command, warm), self.last))

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str:
        self.last = self.last or _Use(service)
        return super().ask(service, request, files, budget)


@dataclass(frozen=True)
class _Recorded:
    process: Process
    use: _Use

    def __getattr__(self, name: str) -> Any:
        return getattr(self.process, name)

    def put(self, files: Files, executable: Sequence[str] = ()) -> None:
        self.use.files |= files
        self.use.executable += executable
        self.process.put(files, executable)
