"""Bounds what one run of an uploaded step asks of the grader."""

from typing import Any

from gradeline_sdk import Budget, Command, GraderError

from ..policy import Policy

MAX_OPEN_PROCESSES = 8
MAX_KEPT_COMMANDS = 8
"""Different warm commands and services, which outlast the step."""
MAX_TOOLCHAINS = 4
MAX_WARM_UPS = 16
MAX_STORES = 1000


class Guard:
    def __init__(self, policy: Policy, scope: str) -> None:
        self._policy, self._scope = policy, scope
        self._started = self._warm_ups = self._stores = 0
        self._closed: set[int] = set()
        self._kept: set[str] = set()
        self._toolchains: set[object] = set()

    def __call__(self, target: object, method: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        for budget in arguments:
            if isinstance(budget, Budget):
                self._policy.check_budget(budget)
        if method == "close":
            self._closed.add(id(target))
        self._started += method == "start"  # One that is handed on still counts.
        self._warm_ups += method == "warm_up"
        self._stores += method in ("store", "build", "remember")
        _at_most(self._started - len(self._closed), MAX_OPEN_PROCESSES, "processes at once")
        _at_most(self._warm_ups, MAX_WARM_UPS, "warm processes")
        _at_most(self._stores, MAX_STORES, "things to be kept")
        if arguments and isinstance(arguments[0], Command):
            return (self._command(method, *arguments), *arguments[1:])
        return arguments

    def _command(self, method: str, command: Command, *others: Any) -> Command:
        self._toolchains.add(command.toolchain)
        _at_most(len(self._toolchains), MAX_TOOLCHAINS, "toolchains")
        if method in ("ask", "warm_up") or (method == "start" and others[0]):
            self._kept.add(command.model_dump_json())
            _at_most(len(self._kept), MAX_KEPT_COMMANDS, "kinds of warm process or service")
        if method == "ask" or (method == "warm_up" and others[0]):
            # A service keeps what it was sent, so no other plugin or assignment may share it.
            return command.model_copy(
                update={"env": {**command.env, "GRADELINE_SCOPE": self._scope}}
            )
        return command


def _at_most(count: int, most: int, things: str) -> None:
    if count > most:
        raise GraderError(f"The step asked for more than {most} {things}.")
