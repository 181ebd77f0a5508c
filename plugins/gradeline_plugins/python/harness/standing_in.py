"""Lets a copy of the runner run a suite, so that the runner itself stays as new for the next.

The copy is made before there is an order, so it never holds the grader's token. Only the runner
can say that it is as new, and it does so once nothing that the copy started is left.
"""

import ctypes
import json
import os
import select
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any

from .disk import Disk
from .watch import exit_as, exit_now, write_all

Order = dict[str, Any]
Run = Callable[[Order, int, int, int], None]
"""Is given an order, and the descriptors for orders, for events and for the go-ahead."""
SET_DUMPABLE, SET_CHILD_SUBREAPER = 4, 36
POLL_SECONDS = 0.05
ALL_KINDS = 0x40000000
"""Has `waitpid` see children that signal their end in any way."""
prctl = ctypes.CDLL(None).prctl


class StandIn:
    def __init__(self, orders: int, channel: int, run: Run) -> None:
        self._orders, self._channel, self._empty = orders, channel, Disk()
        (its_orders, self._to_it), (self._from_it, its_channel) = os.pipe(), os.pipe()
        go_ahead, self._go_ahead = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            for descriptor in (orders, channel, self._to_it, self._from_it, self._go_ahead):
                os.close(descriptor)
            if order := read_order(its_orders):
                run(order, its_orders, its_channel, go_ahead)
            exit_now(0)
        for descriptor in (its_orders, its_channel, go_ahead):
            os.close(descriptor)

    def dismiss(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        for descriptor in (self._to_it, self._from_it, self._go_ahead):
            os.close(descriptor)

    def run(self, order: Order) -> None:
        """Returns only if this process is as new."""
        _guard(True)
        # Random numbers are seeded here, so they would make no secret.
        token, its_token = order["token"].encode(), sha256(order["token"].encode()).hexdigest()
        write_all(self._to_it, json.dumps(order | {"token": its_token}).encode() + b"\n")
        for event in self._events(its_token.encode()):
            if (kind := _kind_of(event)) == "done":
                break
            if kind:
                write_all(self._channel, b"\n%b%b\n" % (token, event))
            if kind == "started":
                with suppress(BrokenPipeError):
                    os.write(self._go_ahead, b".")
        self.dismiss()
        as_new = _is_alone() and not _readable([self._orders], 0) and self._empty.restore()
        end = json.dumps({"event": "done", "as_new": as_new}).encode()
        write_all(self._channel, b"\n%b%b\n" % (token, end))
        if not as_new:
            exit_now(0)
        _guard(False)

    def _events(self, token: bytes) -> Iterator[bytes]:
        """When the copy ends, so does this process, in the same way."""
        watched, unfinished = [self._from_it, self._orders], b""
        while True:
            has_ended = self._has_ended()  # Asked first, so that all it wrote is passed on.
            ready = _readable(watched, 0 if has_ended else POLL_SECONDS)
            if self._orders in ready:  # The grader wants its last words.
                watched.remove(self._orders)
                os.dup2(0, self._to_it)
            if self._from_it in ready and (data := os.read(self._from_it, 1 << 16)):
                *lines, unfinished = (unfinished + data).split(b"\n")
                yield from (line.partition(token)[2] for line in lines if token in line)
            elif has_ended or self._from_it in ready:
                exit_as(os.waitpid(self._pid, 0)[1])

    def _has_ended(self) -> bool:
        """It also clears away the copy's ended orphans, which would count as processes."""
        while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if ended.si_pid == self._pid:
                return True
            os.waitpid(ended.si_pid, 0)
        return False


def read_order(orders: int) -> Order | None:
    with os.fdopen(orders, "rb", closefd=False) as lines:
        order: Order | None = json.loads(lines.readline() or "null")
    return order


def _kind_of(event: bytes) -> object:
    with suppress(ValueError, LookupError, TypeError):
        return json.loads(event)["event"]
    return None


def _is_alone() -> bool:
    """Every orphan comes back to this process, so no child means no process at all."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG | ALL_KINDS)[0]:
            pass
        return False
    return True


def _readable(descriptors: list[int], seconds: float) -> list[int]:
    return select.select(descriptors, [], [], seconds)[0]


def _guard(on: bool) -> None:
    """Keeps the copy out of this process's memory, and has its orphans come back here."""
    if prctl(SET_DUMPABLE, not on, 0, 0, 0) or prctl(SET_CHILD_SUBREAPER, on, 0, 0, 0):
        raise OSError("The runner could not guard itself.")
