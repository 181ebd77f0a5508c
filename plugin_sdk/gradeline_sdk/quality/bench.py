"""Runs one suite's tests many times in one process, each time on any subject or mutant.

The runner is a warm command. It reads `{"token", "trials"}`, where `trials` is the rig's request,
and answers `{}`. Then it answers each order, `{"subject", "mutant", "screened", "tests", "steps"}`,
with a Trial. Every answer is a line that starts with the token. An order runs in fresh state and
files, and fails once the code has taken more than `steps` steps: calls, and turns of loops.
"""

import json
import secrets
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import JsonValue, ValidationError

from ..base import Frozen
from ..commands import Budget, Ending, Limit, Process
from ..context import Context
from ..errors import ToolFailure
from ..suite import LOADING_SECONDS, SuiteOptions
from .language import Rig

UNLIMITED_STEPS = 2**62
METERING_FACTOR = 3
"""Code that counts its steps is slower, so a test may take this many times its `test_seconds`."""


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    """In any way: by an assertion, a crash or a limit."""
    SKIPPED = "skipped"
    MISSING = "missing"
    """It needs something that its author's code has, and the subject lacks."""
    BARRED = "barred"
    """It tried to look inside the program, where it could have seen which subject this is."""


class Target(NamedTuple):
    """What tests run on: a subject, with one mutant switched on or none. Both are indexes."""

    subject: int = 0
    mutant: int = -1
    screened: bool = False
    """The runner may be quicker and keep trials less well apart. Failures are then run again."""


class Trial(Frozen):
    statuses: tuple[Status, ...] = ()
    """One for each test of the order."""
    steps: int = 0
    reached: frozenset[int] = frozenset()
    """The mutants whose code ran. Only given if none was switched on."""
    unfit: bool = False
    """The process must be replaced."""
    stopped: bool = False
    """It ended the process, or ran into a limit other than that on steps."""
    cpu_seconds: float = 0


class OutOfTime(Exception):
    """The trials together have used up `total_seconds`."""


class Bench:
    """A context manager. A process that hangs or ends is replaced."""

    def __init__(self, context: Context, rig: Rig, options: SuiteOptions) -> None:
        self._context, self._rig, self._options = context, rig, options
        self._token = secrets.token_hex(16)
        self._process: Process | None = None
        self._process_seconds = 0.0
        self._spent_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._discard()

    def run(
        self,
        target: Target,
        tests: Sequence[str],
        steps: int = UNLIMITED_STEPS,
        cpu_seconds: float | None = None,
    ) -> Trial:
        """Runs the tests with these ids one after another, from one fresh state."""
        if self._spent_seconds >= self._options.total_seconds:
            raise OutOfTime
        process = self._process or self._start()
        most = METERING_FACTOR * self._options.test_seconds * len(tests)
        budget = Budget(cpu_seconds=min(cpu_seconds or most, most, self._options.total_seconds))
        trial = self._ask(
            process, {**target._asdict(), "tests": list(tests), "steps": steps}, budget
        )
        before, self._process_seconds = self._process_seconds, process.cpu_seconds()
        used = budget.cpu_seconds if trial is Limit.WALL else self._process_seconds - before
        self._spent_seconds += used
        if not isinstance(trial, Trial) or len(trial.statuses) != len(tests):
            trial = Trial(statuses=(Status.FAILED,) * len(tests), unfit=True, stopped=True)
        if trial.unfit:
            self._discard()
        return trial.model_copy(update={"cpu_seconds": used})

    def _start(self) -> Process:
        self._process = process = self._context.start(self._rig.runner, warm=True)
        process.put(self._rig.files)
        opening = {"token": self._token, "trials": self._rig.request}
        answer = self._ask(process, opening, Budget(cpu_seconds=LOADING_SECONDS))
        if not isinstance(answer, Trial):
            details = answer.stderr.decode(errors="replace") if isinstance(answer, Ending) else ""
            raise ToolFailure("The tests could not be started.", details or str(answer))
        self._process_seconds = process.cpu_seconds()
        self._spent_seconds += self._process_seconds
        return process

    def _ask(self, process: Process, order: JsonValue, budget: Budget) -> Trial | Limit | Ending:
        process.allow(budget)
        process.send(json.dumps(order).encode() + b"\n")
        while isinstance(line := process.read_line(), bytes):
            _, found, answer = line.partition(self._token.encode())
            if found:
                try:
                    return Trial.model_validate_json(answer)
                except ValidationError:
                    return Limit.OUTPUT  # Mixed with what the tested code wrote.
        return line

    def _discard(self) -> None:
        if self._process:
            self._process.close()
            self._process = None
