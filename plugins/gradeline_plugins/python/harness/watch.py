"""Reports to the grader, and has the last word when tested code hangs, floods or exits."""

import fcntl
import io
import json
import mmap
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from .failures import Stopped, frames
from .places import filename
from .tracing import Tracing

SHOWN_BYTES = 4000
FLOOD_BYTES = 8 << 20
IMPORT_SECONDS = 3
"""Beyond a test's own. It is less than what the grader allows for loading a file."""
MOVE_IT = 'Move the lines that run your program under `if __name__ == "__main__":`.'
exit_now, _read = os._exit, os.read
"""Kept from before `install` or a test's mock replaces them."""


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def exit_as(wait_status: int) -> NoReturn:
    code = os.waitstatus_to_exitcode(wait_status)
    exit_now(code if code >= 0 else 128 - code)


class _Sink(io.RawIOBase):
    def __init__(self, write: Callable[[bytes], None], descriptor: int) -> None:
        self._write, self._descriptor = write, descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


class Watch:
    def __init__(self, channel: int, token: str, tracing: Tracing, test_seconds: float) -> None:
        self._channel, self._token, self._tracing = channel, token, tracing
        self._import_seconds = test_seconds + IMPORT_SECONDS
        self._pid = os.getpid()
        self._id = ""
        self._output, self._printed_bytes = b"", 0
        self._importing = False
        self._go_ahead: int | None = None
        self._stopped: dict[str, Stopped] = {}

    def install(self, orders: int, go_ahead: int | None) -> None:
        """The end of the grader's orders then interrupts whichever process is running a test.

        Where events are passed on, a test waits for the go-ahead, so that it gets its own blame.
        """
        self._go_ahead = go_ahead
        signal.signal(signal.SIGIO, self._interrupted)
        signal.signal(signal.SIGPROF, self._import_timed_out)
        os.setpgid(0, 0)
        fcntl.fcntl(orders, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(orders, fcntl.F_SETFL, os.O_ASYNC)
        os._exit = self._exit  # type: ignore[assignment]

    def send(self, event: str, **fields: object) -> None:
        if os.getpid() != self._pid:
            exit_now(0)  # The tested code forked, and its copy came back here.
        line = f"\n{self._token}{json.dumps({'event': event, **fields}, ensure_ascii=False)}\n"
        write_all(self._channel, line.encode(errors="replace"))

    def start(self, id: str) -> None:
        self._id, self._output, self._printed_bytes = id, b"", 0
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(_Sink(self._print, it), "utf-8", "replace", write_through=True)  # type: ignore[type-var]
            for it in (1, 2)
        )
        self.send("started", id=id)
        if self._go_ahead:
            _read(self._go_ahead, 1)
        self._tracing.resume()

    def finish(self, id: str, **verdict: object) -> None:
        self.send("finished", id=id, **verdict, **self._so_far())

    def apart(self, work: Callable[[], None]) -> None:
        """Works in a copy of this process. If that ends early, this one ends in the same way."""
        random = sys.modules.get("random")
        seeded = random and random.getstate()
        handler = signal.signal(signal.SIGIO, signal.SIG_IGN)
        finished = mmap.mmap(-1, 1)
        if not (child := os.fork()):
            try:
                self._pid = os.getpid()
                signal.signal(signal.SIGIO, self._interrupted)
                if random:
                    random.setstate(seeded)  # A fork reseeds it, whatever seed the tests chose.
                work()
                finished[0] = True
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                exit_now(1)
        _, status = os.waitpid(child, 0)
        if not finished[0]:
            exit_as(status)
        signal.signal(signal.SIGIO, handler)

    @contextmanager
    def loading(self, key: str, is_code: bool) -> Iterator[None]:
        """Stops an import that won't end, so that tests that don't need it still run."""
        if key in self._stopped:
            raise self._stopped[key]
        is_outermost = is_code and not self._importing
        if is_outermost:
            self._importing = True
            signal.setitimer(signal.ITIMER_PROF, self._import_seconds)
        try:
            yield
        except BaseException as error:
            self._tracing.forget(filename(key))
            if isinstance(error, Stopped):
                self._stopped[key] = error
            raise
        finally:
            if is_outermost:
                self._importing = False
                signal.setitimer(signal.ITIMER_PROF, 0)

    def _so_far(self) -> dict[str, str]:
        cut = "\n[The rest is left out.]" if self._printed_bytes > SHOWN_BYTES else ""
        return {"output": self._output.decode(errors="replace") + cut, "data": self._tracing.news()}

    def _print(self, data: bytes) -> None:
        self._output += data[: SHOWN_BYTES - len(self._output)]
        self._printed_bytes += len(data)
        if self._printed_bytes <= FLOOD_BYTES:
            return
        if self._importing:
            self._printed_bytes = SHOWN_BYTES + 1
            raise Stopped(f"This file kept printing while it was being imported. {MOVE_IT}")
        self.finish(self._id, limit="output", trace=frames(traceback.walk_stack(sys._getframe())))
        exit_now(1)

    def _import_timed_out(self, *_: object) -> None:
        raise Stopped(f"Importing this file ran into the time limit. {MOVE_IT}", "timeout")

    def _interrupted(self, _: int, frame: FrameType | None) -> None:
        self._last_words(frame or sys._getframe(), 1)

    def _exit(self, code: int) -> NoReturn:
        if self._importing and os.getpid() == self._pid:
            raise SystemExit(code)
        self._last_words(sys._getframe(), code)

    def _last_words(self, frame: FrameType, code: int) -> NoReturn:
        if os.getpid() == self._pid:
            self.send("interrupted", trace=frames(traceback.walk_stack(frame)), **self._so_far())
        exit_now(code)
