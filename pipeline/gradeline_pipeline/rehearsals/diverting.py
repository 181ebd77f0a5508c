"""Stands between the chain and its steps, so that a caller can watch them or take their place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, cast

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Files,
    Folder,
    Outcome,
    Process,
    Toolchain,
)
from gradeline_sdk.remote.steps import Action, StepDescription
from pydantic import BaseModel

from ..assignments.assignment import Assignment, ChainStep
from ..host import StepHost
from ..plugins.plugin import GraderHost, Plugin

Diversion: TypeAlias = Callable[[int, ChainStep, StepHost], Outcome | None]
"""Runs in place of the step with this index."""


def diverted(assignment: Assignment, diversion: Diversion) -> Assignment:
    steps = (
        replace(step, plugin=_Diverted(index, step, diversion))
        for index, step in enumerate(assignment.steps)
    )
    return replace(assignment, steps=tuple(steps))


def run_step(step: ChainStep, host: "StepHost | Relay") -> Outcome | None:
    return step.plugin.perform("run", step.use, step.options, cast(GraderHost, host))


class Relay:
    """A host that hands everything on to another, each command as `altered` gives it."""

    def __init__(self, host: "StepHost | Relay") -> None:
        self.host = host

    def __getattr__(self, name: str) -> Any:
        return getattr(self.host, name)

    def altered(self, command: Command) -> Command:
        return command

    def build(self, command: Command, files: Files, budget: Budget) -> Folder:
        return self.host.build(self.altered(command), files, budget)

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed:
        return self.host.run(self.altered(command), files, stdin, budget, executable, collect)

    def start(self, command: Command, warm: bool) -> Process:
        return self.host.start(self.altered(command), warm)

    def hand_on(self, command: Command) -> None:
        self.host.hand_on(self.altered(command))

    def take_over(self, command: Command, kind: str) -> Process | None:
        return self.host.take_over(self.altered(command), kind)

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str:
        return self.host.ask(self.altered(service), request, files, budget)


class _Diverted(Plugin):
    def __init__(self, index: int, step: ChainStep, diversion: Diversion) -> None:
        self._index, self._step, self._diversion = index, step, diversion
        self.manifest, self.trusted = step.plugin.manifest, step.plugin.trusted

    @property
    def toolchain(self) -> Toolchain:
        return self._step.plugin.toolchain

    @property
    def digest(self) -> str:
        return self._step.plugin.digest

    @property
    def steps(self) -> Mapping[str, StepDescription]:
        return self._step.plugin.steps

    def options(self, use: str) -> type[BaseModel]:
        return self._step.plugin.options(use)

    def schema(self, use: str) -> dict[str, Any]:
        return self._step.plugin.schema(use)

    def perform(
        self, action: Action, use: str, options: Mapping[str, Any], host: GraderHost
    ) -> Outcome | None:
        if action == "prepare":
            return self._step.plugin.perform(action, use, options, host)
        return self._diversion(self._index, self._step, cast(StepHost, host))
