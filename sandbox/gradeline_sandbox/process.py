"""A command in a sandbox of its own: the SDK's Process."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from gradeline_sdk import WORK, Budget, Completed, Ending, Files, GraderError, Limit, ToolFailure

from .cell import Cell
from .layout import MB
from .meter import BYTES_PER_FILE, Meter
from .streams import Streams
from .workdir import Workdir

CHECK_SECONDS = 0.02
LINGER_SECONDS = 1
"""How long helpers may sleep on after the command, before they count as left behind."""
MAX_SLOWDOWN = 25
"""A program that gets this small a share of a core is held up by load, and isn't sleeping."""
KILLED = 137
KEPT_STDERR_BYTES = 1 << 16
"""Of what was written before the current budget."""
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class SandboxedProcess:
    """One thread uses it at a time, but any thread may close it."""

    def __init__(self, cell: Cell, on_close: Callable[["SandboxedProcess"], None]) -> None:
        self._cell = cell
        self._on_close = on_close
        self.meter = Meter(cell)
        self.workdir = Workdir(cell.open(WORK), cell.plan.user, cell.plan.group)
        self._streams = Streams(cell.channels)
        self._in_use = threading.RLock()
        self._closing = threading.Lock()
        self._closed = False
        self._ending: Ending | None = None
        self._stopped_for: Limit | None = None
        self._exited_at: float | None = None
        self.allow(Budget())

    def begin(self) -> None:
        """Lets the command start."""
        with self._using(), suppress(BrokenPipeError):
            os.write(self._cell.channels.lifeline, b"\n")

    def put(self, files: Files, executable: Sequence[str] = ()) -> None:
        at_most_bytes = sum(
            len(content) + PAGE_BYTES + BYTES_PER_FILE * (1 + path.count("/"))
            for path, content in files.items()
        )
        with self._using(), self.meter.giving(at_most_bytes):
            try:
                self.workdir.put(files, executable)
            except OSError as error:
                raise ToolFailure(
                    f"Files could not be put in the working folder: {error.strerror}.", str(error)
                ) from error

    def get(self, patterns: Sequence[str]) -> Files:
        with self._using():
            room = self._cell.plan.writable_bytes["/tmp"] + self.meter.given_bytes
            return self.workdir.get(patterns, room) if patterns else {}

    def send(self, data: bytes) -> None:
        with self._in_use:
            if not self._closed:
                self._streams.send(data)

    def close_input(self) -> None:
        with self._in_use:
            if not self._closed:
                self._streams.close_input()

    def allow(self, budget: Budget) -> None:
        with self._using():
            self._spent: Limit | None = None
            self._budget = budget
            self._cpu_from, self._wall_from = self.meter.cpu_seconds(), time.monotonic()
            self._check_at = time.monotonic() + CHECK_SECONDS
            self._streams.room_bytes = int(budget.output_mb * MB)
            del self._streams.stderr[:-KEPT_STDERR_BYTES]
            self.meter.reset()

    def read_line(self) -> bytes | Limit | Ending:
        streams = self._streams
        with self._in_use:
            while (line := streams.line()) is None:
                if self._ending and streams.stdout:
                    return streams.take(len(streams.stdout))
                if outcome := self._ending or self._spent:
                    return outcome
                self._advance()
            return line

    def finish(self, collect: Sequence[str]) -> Completed:
        """Waits for the end, and brings it about if the budget is spent first."""
        with self._using():
            while not (self._ending or self._spent):
                self._advance()
            ending = self._ending or self._end(self._spent)
            overran = self.meter.cpu_seconds() - self._cpu_from > self._budget.cpu_seconds
            return Completed(
                exit_code=ending.exit_code,
                limit=ending.limit or (Limit.CPU if overran else None),
                stderr=ending.stderr,
                stdout=bytes(self._streams.stdout),
                cpu_seconds=self.meter.cpu_seconds(),
                files=dict(self.get(collect)),
            )

    def poll(self) -> Ending | None:
        """As `finish`, but it doesn't wait."""
        with self._using():
            if not self._ending:
                self._check_at = 0
                self._advance()
            return self._ending or (self._end(self._spent) if self._spent else None)

    def open(self, folder: str) -> int:
        """A folder of the sandbox, until it is closed."""
        with self._using():
            return self._cell.open(folder)

    def used(self, limit: Limit) -> bool:
        with self._using():
            return self.meter.hit(limit)

    def cpu_seconds(self) -> float:
        with self._using():
            return self.meter.cpu_seconds()

    def is_alive(self) -> bool:
        with self._in_use:
            if self._closed or self._ending:
                return False
            self._streams.pump(0)
            return not self._streams.exited and self.meter.runs_command()

    def has_unread_output(self) -> bool:
        with self._using():
            self._streams.drain()
            return bool(self._streams.stdout)

    def watch(self) -> None:
        """Does a cgroup's work where there is none, whether or not anyone is reading."""
        with self._closing:
            if not self._closed:
                self.meter.cpu_seconds()
                if self.meter.hit(Limit.MEMORY):
                    self._stopped_for = self.meter.first_hit()
                    self._cell.kill()

    def close(self) -> None:
        with self._closing:
            if not self._closed:
                self._closed = True
                self._cell.kill()
                self._on_close(self)

    def release(self) -> None:
        """Frees what a closed process held. It blocks until the sandbox is gone."""
        with self._in_use:
            self._ending = self._ending or Ending(exit_code=KILLED)
        self._cell.cleanup.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._in_use:
            if self._closed:
                raise GraderError("The process has been closed.")
            yield

    def _advance(self) -> None:
        """Moves the streams for a moment, and notes an ending or a spent budget."""
        streams = self._streams
        wait = 0.001 if streams.exited else max(0, self._check_at - time.monotonic())
        streams.pump(wait)
        now = time.monotonic()
        if self._closed:
            self._ending = Ending(exit_code=KILLED)
        elif streams.room_bytes < 0:
            self._spent = Limit.OUTPUT
        elif streams.exited and self._settled(now):
            return
        elif now >= self._check_at:
            self._check_at = now + CHECK_SECONDS
            if limit := self.meter.first_hit():
                self._end(limit)
            elif spent := self._out_of_time(now):
                streams.drain()
                self._spent = spent

    def _out_of_time(self, now: float) -> Limit | None:
        cpu_seconds, wall_limit = self.meter.cpu_seconds() - self._cpu_from, self._budget.wall_limit
        if cpu_seconds > self._budget.cpu_seconds:
            return Limit.CPU
        if self._budget.wall_seconds is None:
            wall_limit = max(wall_limit, MAX_SLOWDOWN * cpu_seconds)
        return Limit.WALL if now - self._wall_from > wall_limit else None

    def _settled(self, now: float) -> bool:
        """After the command's exit, ends the sandbox unless helpers are still winding down."""
        self._exited_at = self._exited_at or now
        reporter = self._streams.status.decode(errors="replace").split()[1:]
        states = {task.state for task in self.meter.tasks() if task.pid not in ("1", *reporter)}
        if not reporter or states <= {b"Z", b"X"}:
            self._streams.drain()
            if self._streams.room_bytes < 0:
                self._spent = Limit.OUTPUT
            else:
                self._end(None)
        elif now > self._exited_at + LINGER_SECONDS and not states & {b"R", b"D"}:
            self._end(Limit.PROCESSES)
        return bool(self._ending or self._spent)

    def _end(self, limit: Limit | None) -> Ending:
        limit = self._stopped_for or self.meter.first_hit() or limit
        self.meter.cpu_seconds()
        self._cell.kill()
        self._streams.drain()
        code = self._streams.status.partition(b" ")[0]
        self._ending = Ending(
            exit_code=int(code) if code.isdigit() else KILLED,
            limit=limit,
            stderr=bytes(self._streams.stderr),
        )
        return self._ending
