"""Long-lived processes that answer one request at a time."""

import threading
from collections import OrderedDict
from concurrent.futures import wait

from gradeline_sdk import Budget, Command, Files, GraderError, ToolFailure

from .errors import describe, tail
from .launcher import Launcher
from .layout import MB
from .process import SandboxedProcess
from .warm import Spare, claim, discard, identity, in_background, whole_line

MAX_SERVICES = 6
MAX_GIVEN_BYTES = 128 * MB
GROWN_SHARE = 0.9
"""Of its memory limit. A service that holds more is replaced before it fails a request."""


class Service:
    def __init__(self, launcher: Launcher, command: Command) -> None:
        self._launcher = launcher
        self._command = command
        self._turn = threading.Lock()
        self.askers = 0
        self._start()

    def ask(self, request: str, files: Files, budget: Budget) -> str:
        with self._turn:
            # A stray line would be taken for the answer, and that answer for the next one's.
            if not (process := claim(self.spare)) or process.has_unread_output():
                discard(self.spare)
                self._start()
                process = self.spare.result()
            self._launcher.watch(process, True)
            fit = False
            try:
                answer = self._exchange(process, request, files, budget)
                fit = not self._has_grown(process)
                return answer
            finally:
                self._launcher.watch(process, False)
                if not fit:
                    process.close()
                    self._start()

    def _start(self) -> None:
        self.spare: Spare = in_background(self._launcher, self._command)
        self._given: set[str] = set()

    def _exchange(
        self, process: SandboxedProcess, request: str, files: Files, budget: Budget
    ) -> str:
        process.put({path: data for path, data in files.items() if path not in self._given})
        self._given.update(files)
        process.allow(budget)
        process.send(request.encode() + b"\n")
        if (answer := whole_line(process)) is not None:
            return answer.decode(errors="replace")
        done = process.finish(())
        raise ToolFailure(f"A grading tool {describe(done)}.", tail(done.stderr))

    def _has_grown(self, process: SandboxedProcess) -> bool:
        limits, meter = self._command.limits, process.meter
        return (
            meter.given_bytes > MAX_GIVEN_BYTES
            or meter.written_bytes() > limits.disk_mb * MB / 2
            or meter.holds_more_than(limits.memory_mb * MB * GROWN_SHARE)
        )


class Services:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._lock = threading.Lock()
        self._services: OrderedDict[str, Service] = OrderedDict()

    def warm_up(self, command: Command) -> None:
        with self._lock:
            self._service(command)

    def ask(self, command: Command, request: str, files: Files, budget: Budget) -> str:
        if "\n" in request:
            raise GraderError("A request to a service must be one line.")
        with self._lock:
            service = self._service(command)
            service.askers += 1
        try:
            return service.ask(request, files, budget)
        finally:
            with self._lock:
                service.askers -= 1

    def wait(self) -> None:
        with self._lock:
            spares = [service.spare for service in self._services.values()]
        wait(spares)

    def _service(self, command: Command) -> Service:
        if (key := identity(command)) not in self._services:
            idle = [other for other, service in self._services.items() if not service.askers]
            for other in idle[: max(0, len(self._services) + 1 - MAX_SERVICES)]:
                discard(self._services.pop(other).spare)
            self._services[key] = Service(self._launcher, command)
        self._services.move_to_end(key)
        return self._services[key]
