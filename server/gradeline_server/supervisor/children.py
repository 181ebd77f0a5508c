"""Child processes that are restarted when they die, and die with their parent."""

import ctypes
import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger(__name__)

PR_SET_PDEATHSIG = 1
MAX_RESTART_DELAY_SECONDS = 5
STEADY_SECONDS = 2
"""A child that dies younger than this is restarted ever more slowly."""
STOP_SECONDS = 8
TICK_SECONDS = 0.05
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
FEW_HEAPS = {"MALLOC_ARENA_MAX": "2"}
"""Python's threads take turns, so a heap for each only keeps freed memory from the others."""

_prctl = ctypes.CDLL(None).prctl


def die_with(parent_pid: int) -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:
        os._exit(1)


@dataclass
class Child:
    name: str
    argv: Sequence[str | Path]
    stdin: bytes = b""
    pass_fds: Sequence[int] = ()
    cwd: Path | None = None
    is_wanted: Callable[[], bool] = lambda: True
    """It is started only when this holds."""
    process: subprocess.Popen[bytes] | None = None
    deaths: int = 0
    _started: float = 0
    _delay_seconds: float = 0
    _next_start: float = 0

    def tend(self) -> None:
        """Starts it if it isn't running. Only the main thread may, as children die with it."""
        now = time.monotonic()
        if self.process is not None and self.process.poll() is not None:
            facts = {"child": self.name, "exit_status": self.process.returncode}
            log.warning("A process died, and will be restarted", extra=facts)
            self.process = None
            self.deaths += 1
            self._back_off(now)
        if self.process is None and now >= self._next_start and self.is_wanted():
            self._started = now
            try:
                self._start()
            except OSError as error:
                log.error("A process can't start: %s", error, extra={"child": self.name})
                self._back_off(now)

    def _back_off(self, now: float) -> None:
        longer = min(2 * self._delay_seconds + 0.1, MAX_RESTART_DELAY_SECONDS)
        self._delay_seconds = 0 if now - self._started > STEADY_SECONDS else longer
        self._next_start = now + self._delay_seconds

    def _start(self) -> None:
        parent_pid = os.getpid()
        # In a session of its own, so that Ctrl-C reaches only the parent, which keeps the order.
        self.process = subprocess.Popen(
            self.argv,
            stdin=subprocess.PIPE,
            pass_fds=self.pass_fds,
            cwd=self.cwd,
            env=FEW_HEAPS | dict(os.environ),
            start_new_session=True,
            preexec_fn=lambda: die_with(parent_pid),
        )
        assert self.process.stdin is not None
        with suppress(BrokenPipeError), self.process.stdin as stdin:
            stdin.write(self.stdin)
        log.info("Started a process", extra={"child": self.name, "child_pid": self.process.pid})


def supervise(
    services: list[Child], users: list[Child], on_tick: Callable[[], None] = lambda: None
) -> None:
    """Runs the children until a signal comes. The services stop after their users."""
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _frame: received.append(number))
        for number in STOP_SIGNALS
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN)  # nohup
    }
    try:
        while not received:
            for child in services + users:
                child.tend()
            on_tick()
            time.sleep(TICK_SECONDS)
        log.info("Stopping")
    finally:
        _stop(users)
        _stop(services)
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _stop(children: list[Child]) -> None:
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        try:
            process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
