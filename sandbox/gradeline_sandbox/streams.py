"""A sandbox's standard streams, moved without ever blocking on one of them."""

import os
import select
from contextlib import suppress

from .layout import Channels

CHUNK_BYTES = 1 << 16
STATUS_BYTES = 32
"""The supervisor's last line is short, and comes in one write."""


class Streams:
    def __init__(self, channels: Channels) -> None:
        self._fds = channels
        self.stdout, self.stderr, self.status = bytearray(), bytearray(), bytearray()
        self.room_bytes = 0
        """How much more output may be read. Below zero, the command wrote more than that."""
        self._open = {
            channels.stdout: self.stdout,
            channels.stderr: self.stderr,
            channels.status: self.status,
        }
        self._poll = select.poll()
        for fd in self._open:
            os.set_blocking(fd, False)
            self._poll.register(fd, select.POLLIN)
        os.set_blocking(channels.stdin, False)
        self._queued = bytearray()
        self._input_ends = False
        self._searched = 0

    @property
    def exited(self) -> bool:
        return self._fds.status not in self._open

    def send(self, data: bytes) -> None:
        if not self._input_ends:
            self._queued += data
            self._write()

    def close_input(self) -> None:
        self._input_ends = True
        self._write()

    def line(self) -> bytes | None:
        """The next whole line that has arrived."""
        end = self.stdout.find(b"\n", self._searched) + 1
        self._searched = len(self.stdout)
        return self.take(end) if end else None

    def take(self, count: int) -> bytes:
        taken = bytes(self.stdout[:count])
        del self.stdout[:count]
        self._searched = 0
        return taken

    def pump(self, seconds: float) -> None:
        """Waits until something can be moved, and moves it."""
        for fd, _ in self._poll.poll(seconds * 1000):
            if fd == self._fds.stdin:
                self._write()
            else:
                self._read(fd)

    def drain(self) -> None:
        """Reads the output that has been written so far."""
        for fd in (self._fds.stdout, self._fds.stderr):
            while fd in self._open and self._read(fd) == CHUNK_BYTES:
                pass

    def _read(self, fd: int) -> int:
        counted = fd != self._fds.status
        if counted and self.room_bytes < 0:
            return 0
        try:
            data = os.read(fd, min(CHUNK_BYTES, self.room_bytes + 1) if counted else STATUS_BYTES)
        except BlockingIOError:
            return 0
        self._open[fd] += data
        if not (data and counted):
            del self._open[fd]
            self._poll.unregister(fd)
        else:
            self.room_bytes -= len(data)
        return len(data)

    def _write(self) -> None:
        fd = self._fds.stdin
        try:
            while self._queued:
                del self._queued[: os.write(fd, self._queued)]
        except BlockingIOError:
            self._poll.register(fd, select.POLLOUT)
            return
        except BrokenPipeError:
            self._queued.clear()
        with suppress(KeyError):
            self._poll.unregister(fd)
        if self._input_ends:
            # Closes the pipe but keeps its number, which the cell will close.
            os.dup2(self._fds.status, fd, inheritable=False)
