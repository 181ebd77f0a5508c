"""A standing sandbox as the worker holds it, and the interface of the back ends that make one."""

import os
import select
import signal
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .cgroups import Cgroup
from .layout import Channels, Plan

SETUP_SECONDS = 120
NICENESS = 5
"""Three sandboxes then weigh as one web process. Far more could let other work starve a test."""


@dataclass
class Cell:
    """Its command starts at the first line on the lifeline."""

    plan: Plan
    pid: int
    """Of the supervisor, on the host."""
    channels: Channels
    cgroup: Cgroup | None
    cleanup: ExitStack
    """Frees everything. It may block."""

    def __post_init__(self) -> None:
        self._proc = closing(self.cleanup, os.open(f"/proc/{self.pid}", os.O_PATH))
        self.cleanup.callback(self.kill)
        self._give_way()

    def _give_way(self) -> None:
        """So that a full queue doesn't slow the pages. The command inherits it."""
        with suppress(OSError):  # The worker may be nicer already.
            os.setpriority(os.PRIO_PROCESS, self.pid, NICENESS)
        # Where Linux shares the cores among sessions, only this counts. Users other than root
        # may write it ten times a second.
        with suppress(OSError):
            Path(f"/proc/{self.pid}/autogroup").write_text(str(NICENESS))

    def open(self, folder: str) -> int:
        """A folder of the sandbox. The descriptor keeps its files after the sandbox has ended."""
        return closing(self.cleanup, os.open(f"root{folder}", os.O_RDONLY, dir_fd=self._proc))

    def kill(self) -> None:
        """The kernel ends every process of a PID namespace along with its first."""
        with suppress(ProcessLookupError, FileNotFoundError):
            # This fails once the id is free for another process.
            os.stat("stat", dir_fd=self._proc)
            os.kill(self.pid, signal.SIGKILL)


class Backend(Protocol):
    name: str
    has_cgroups: bool

    def make(self, plan: Plan) -> Cell:
        """Raises GraderError if the sandbox can't be set up."""

    def close(self) -> None: ...


def closing(stack: ExitStack, fd: int) -> int:
    stack.callback(os.close, fd)
    return fd


def stands(status: int, seconds: float = SETUP_SECONDS) -> bool:
    """Waits for the supervisor's first line."""
    poll = select.poll()
    poll.register(status, select.POLLIN)
    return bool(poll.poll(seconds * 1000) and os.read(status, 1))
