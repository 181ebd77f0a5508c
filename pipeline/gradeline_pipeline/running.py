"""Runs a project's program outside grading: in a terminal, or once on given input."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gradeline_sdk import (
    Budget,
    Completed,
    Context,
    Program,
    Programs,
    Result,
    Runs,
    SuiteOptions,
    ToolFailure,
    set_up,
)
from gradeline_sdk.runs import limited

from .assignments.assignment import Assignment
from .host import StepHost

if TYPE_CHECKING:
    from gradeline_sandbox import Terminal

TERMINAL_VARIABLES = {"TERM": "xterm-256color"}


@dataclass(frozen=True)
class Built:
    """A project after the steps that find its programs. Its methods raise GraderError."""

    assignment: Assignment
    result: Result
    """Of those steps alone, unfiltered."""
    programs: Programs
    host: StepHost

    @property
    def memory_mb(self) -> int:
        """The most that any step allows the tested code."""
        allowed = (each for each in self._options("memory_mb") if isinstance(each, int))
        return max(allowed, default=SuiteOptions().memory_mb)

    def program(self, *names: str) -> Program | None:
        """The first that has one of the names, or that a step names, or else the likeliest."""
        for name in (*names, *self._options("program")):
            for program in self.programs.found:
                if str(name).lower() in map(str.lower, program.names):
                    return program
        return next(iter(self.programs.found), None)

    def run(
        self, program: Program, arguments: Sequence[str], stdin: bytes, budget: Budget
    ) -> Completed:
        context, options = Context(self.host), SuiteOptions(memory_mb=self.memory_mb)
        fresh = self._ready(program).model_copy(update={"runner": None})
        with closing(Runs(context, context.project, fresh, options)) as runs:
            return runs.run(arguments, stdin, {}, (), budget)

    def open_terminal(
        self, program: Program, arguments: Sequence[str], budget: Budget, size: tuple[int, int]
    ) -> "Terminal":
        """Its folder has the project's own, provided and data files. `size` is rows, columns."""
        program, project = self._ready(program), self.host.project()
        command = limited(program.command, program, self.memory_mb)
        changes = {"argv": (*command.argv, *arguments), "env": TERMINAL_VARIABLES | command.env}
        files = project.unconcealed | project.provided | project.data | program.files
        return self.host.open_terminal(
            command.model_copy(update=changes), files, program.executable, budget, size
        )

    def _ready(self, program: Program) -> Program:
        if isinstance(ready := set_up(Context(self.host), program), str):
            raise ToolFailure(f"Your program could not be built.\n{ready[:2000]}")
        return ready

    def _options(self, key: str) -> list[Any]:
        return [step.options[key] for step in self.assignment.steps if key in step.options]
