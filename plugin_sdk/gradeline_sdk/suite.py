"""Runs a suite of tests under limits, resuming in a fresh process after one that goes wrong."""

import json
import secrets
from collections.abc import Sequence
from contextlib import ExitStack

from pydantic import Field, JsonValue, ValidationError

from .base import Frozen
from .commands import Budget, Command, Ending, Limit, Process
from .context import Context
from .errors import ToolFailure
from .events import Event, Planned
from .files import Files
from .results import Finding, TestResult, Verdict
from .steps import Options
from .stops import explain_stop

LOADING_SECONDS = 5
"""Extra CPU time wherever the runner loads code rather than runs a test."""
HELD_LIMITS = (Limit.MEMORY, Limit.PROCESSES, Limit.DISK)


class SuiteOptions(Options):
    test_seconds: float = Field(default=3, gt=0, le=600)
    """CPU seconds for each test."""
    total_seconds: float = Field(default=60, gt=0, le=3600)
    """CPU seconds for all the tests together. Those that are left then time out."""
    memory_mb: int = Field(default=256, ge=32, le=3072)
    """The memory that the tested code may use."""


class SuiteRun(Frozen):
    tests: dict[str, TestResult] = Field(default_factory=dict)
    """By id."""
    data: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    """What the run showed of single lines. They are as secret as the step's tests."""
    hints: dict[str, str] = Field(default_factory=dict)
    """By id: the instructor's own words for the way in which a test failed this time."""


def run_suite(
    context: Context,
    runner: Command,
    request: JsonValue,
    files: Files,
    options: SuiteOptions,
    executable: Sequence[str] = (),
    *,
    take_over: bool = False,
) -> SuiteRun:
    """Runs every test. One that hangs, exits or crashes fails alone.

    With `take_over` it waits for the student's own tests, and uses their runner if that is as new.
    """
    suite = _Suite(options)
    used = context.take_over(runner, after=SuiteRun) if take_over else None
    suite.spent_seconds -= used.cpu_seconds() if used else 0
    while not suite.complete and suite.spent_seconds < options.total_seconds:
        process, used = used or context.start(runner, warm=True), None
        with ExitStack() as ending:
            ending.callback(process.close)
            process.put(files, executable)
            suite.follow(process, request)
            suite.spent_seconds += process.cpu_seconds()
            if suite.as_new:
                context.hand_on(runner)
                ending.pop_all()
    return suite.run()


class _Suite:
    """What is known of a suite, across the processes that run it."""

    def __init__(self, options: SuiteOptions) -> None:
        self.options = options
        self.token = secrets.token_hex(16)
        self.planned: dict[str, Planned] = {}
        self.finished: dict[str, Event] = {}
        self.running: list[str] = []
        self.data: list[str] = []
        self.spent_seconds = 0.0
        self.complete = False
        self.as_new = False

    def follow(self, process: Process, request: JsonValue) -> None:
        """Follows one process until the suite is complete or needs another."""
        order = {"token": self.token, "done": list(self.finished), "request": request}
        process.send(json.dumps(order).encode() + b"\n")
        self.running.clear()
        self.allow(process, loading=True)
        while isinstance(event := self.read(process), Event):
            match event.event:
                case "planned":
                    self.planned |= {test.id: test for test in event.tests}
                case "started":
                    self.running.append(event.id)
                case "finished":
                    if not self.finish(process, event):
                        return
                case "interrupted":
                    self.blame(process, self.skip_to_stop(process), event)
                    return
                case "restart" | "done":
                    self.complete = event.event == "done"
                    self.as_new = self.complete and event.as_new
                    return
            test = self.planned.get(event.id)
            self.allow(process, loading=event.event == "started" and bool(test and test.expands))
        self.blame(process, event, self.last_words(process))

    def allow(self, process: Process, *, loading: bool) -> None:
        seconds = self.options.test_seconds + (LOADING_SECONDS if loading else 0)
        left = self.options.total_seconds - self.spent_seconds - process.cpu_seconds()
        process.allow(Budget(cpu_seconds=max(min(seconds, left), 0.001)))

    def read(self, process: Process) -> Event | Limit | Ending:
        while isinstance(line := process.read_line(), bytes):
            _, found, report = line.partition(self.token.encode())
            if not found:
                continue
            try:
                event = Event.model_validate_json(report)
            except ValidationError:
                continue  # Cut short, or mixed with the output of another process.
            if event.data:
                self.data.append(event.data)
            return event
        return line

    def skip_to_stop(self, process: Process) -> Limit | Ending:
        while isinstance(event := self.read(process), Event):
            pass
        return event

    def last_words(self, process: Process) -> Event:
        """Asks a process that is out of its budget where it is, and for its coverage so far."""
        process.allow(Budget(cpu_seconds=1, output_mb=64))
        process.close_input()
        while isinstance(event := self.read(process), Event):
            if event.event == "interrupted":
                return event
        return Event(event="interrupted")

    def finish(self, process: Process, event: Event) -> bool:
        """Records a verdict, and tells whether the process is fit for the next test."""
        self.running = [running for running in self.running if running != event.id]
        limit = event.limit
        if event.status in (Verdict.FAILED, Verdict.ERROR):
            limit = limit or next(filter(process.used, HELD_LIMITS), None)
        if limit:
            status, message = explain_stop(limit, self.options.test_seconds, self.options.memory_mb)
            event = event.model_copy(update={"status": status, "message": message})
        self.finished.setdefault(event.id, event)
        return limit is None

    def blame(self, process: Process, stop: Limit | Ending, words: Event) -> None:
        """Fails the test that was running, or the one that was being set up."""
        culprit = self.running[-1] if self.running else ""
        waiting = [id for id in self.planned if id not in self.finished]
        inside = [id for id in waiting if id.startswith(f"{culprit}/") or not culprit]
        culprit = inside[0] if inside else culprit
        status, message = explain_stop(stop, self.options.test_seconds, self.options.memory_mb)
        if not self.planned:
            details = stop.stderr.decode(errors="replace") if isinstance(stop, Ending) else ""
            raise ToolFailure(f"The tests could not be started. {message}", details)
        if stop is Limit.WALL:
            self.spent_seconds += self.options.test_seconds
        if stop is Limit.CPU and self.is_spent(process):
            message = self.out_of_time()
        self.complete = not culprit
        self.finished[culprit] = words.model_copy(update={"status": status, "message": message})

    def is_spent(self, process: Process) -> bool:
        return self.spent_seconds + process.cpu_seconds() >= self.options.total_seconds

    def out_of_time(self) -> str:
        return (
            f"The tests together used up their {self.options.total_seconds:g} seconds of CPU time "
            "before this one could finish. Mend the tests that timed out first."
        )

    def stands_for_more(self, id: str, end: Event) -> bool:
        """Whether a class or a generator of tests went wrong in a way that none of them shows."""
        if end.status == Verdict.PASSED:
            return False
        inside = [it for it in self.planned if it.startswith(f"{id}/")]
        if inside and "/" not in id:
            return False
        ends = (self.finished[it] for it in inside if it in self.finished)
        return id not in self.finished or all(it.message != end.message for it in ends)

    def run(self) -> SuiteRun:
        unreached = (
            Event(event="finished", message="This test was never reached.")
            if self.complete
            else Event(event="finished", status=Verdict.TIMEOUT, message=self.out_of_time())
        )
        tests = {}
        for id, test in self.planned.items():
            end = self.finished.get(id, unreached)
            if test.expands and not self.stands_for_more(id, end):
                continue
            tests[id] = TestResult(
                **test.model_dump(include={"name", "group", "hint", "weight"}),
                status=end.status,
                message=end.message,
                missing=end.missing,
                trace=end.trace,
                output=end.output,
            )
        return SuiteRun(tests=tests, data=tuple(self.data))
