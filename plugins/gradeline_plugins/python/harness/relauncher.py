"""The warm runner of programs: each run is a fork of an interpreter that has already started."""

import atexit
import gc
import importlib
import io
import os
import select
import shutil
import signal
import sys
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType

from .launcher import FOLDER, compiled, launch, source_of

COMMON_MODULES = ("collections", "heapq", "itertools", "math", "random", "re", "typing")
WRITABLE = (FOLDER, "/tmp", "/dev/shm")
CHUNK_BYTES = 1 << 16


def main() -> None:
    for name in COMMON_MODULES:
        importlib.import_module(name)
    loaded = set(sys.modules)
    words, code = _serve()
    try:
        launch(words, code)
    except SystemExit as ending:
        if not isinstance(ending.code, int | None) or ending.code:
            raise
    _leave(loaded)


def _leave(loaded: set[str]) -> None:
    """Ends a sound run as Python would, but spares what was loaded before the fork.

    Taking that apart would copy every page of it, which costs more than most runs do. With
    threads, native code or open files about, it returns and leaves the ending to Python.
    """
    if "threading" in sys.modules or "ctypes" in sys.modules:
        return
    atexit._run_exitfuncs()
    if any(isinstance(each, io.IOBase) for each in gc.get_objects()):
        return
    for name in ("__main__", *(sys.modules.keys() - loaded)):
        sys.modules.pop(name, None)
    gc.collect()
    with suppress(Exception):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


def _serve() -> tuple[list[str], CodeType | None]:
    """Returns only in a child, with what it is to run."""
    known = _processes()
    gc.freeze()
    with os.fdopen(0, "rb", closefd=False) as orders:
        _answer("ready")
        while order := orders.readline():
            limit, given, *encoded = order.decode().strip().split(",")
            words = [bytes.fromhex(word).decode() for word in encoded]
            path = f"{FOLDER}/{words[0]}"
            program = _quietly_compiled(path, source_of(path))
            stdin = os.open("/tmp", os.O_TMPFILE | os.O_RDWR)
            os.pwrite(stdin, bytes.fromhex(given), 0)
            (output, stdout), (errors, stderr) = os.pipe(), os.pipe()
            if not (child := os.fork()):
                for number, descriptor in enumerate((stdin, stdout, stderr)):
                    os.dup2(descriptor, number)
                os.closerange(3, stderr + 1)
                return words, program
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
            printed = _collect(child, (output, errors), int(limit))
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            _answer(",".join([str(code if code >= 0 else 128 - code), *printed]))
            if not orders.readline() or _processes() - known:
                break
            _empty_folders()
            _answer("")
    os._exit(0)


@lru_cache(maxsize=1)
def _quietly_compiled(path: str, source: bytes) -> CodeType | None:
    """Once for all runs. A file with an error or a warning is left for each run to report."""
    code = None
    with suppress(Exception), warnings.catch_warnings(action="error"):
        code = compiled(path, source)
    # The first compilation also makes the classes of `ast`, which no run need collect.
    gc.freeze()
    return code


def _answer(line: str) -> None:
    data = memoryview(f"{line}\n".encode())
    while data:
        data = data[os.write(1, data) :]


def _collect(child: int, pipes: tuple[int, int], limit_bytes: int) -> list[str]:
    printed = {pipe: bytearray() for pipe in pipes}
    waiting = list(pipes)
    while waiting:
        for pipe in select.select(waiting, [], [])[0]:
            chunk = os.read(pipe, CHUNK_BYTES)
            printed[pipe] += chunk
            if not chunk:
                waiting.remove(pipe)
        if sum(map(len, printed.values())) > limit_bytes:
            os.kill(child, signal.SIGKILL)
            break
    for pipe in pipes:
        os.close(pipe)
    return [data.hex() for data in printed.values()]


def _processes() -> set[str]:
    return set(filter(str.isdecimal, os.listdir("/proc")))  # noqa: PTH208


def _empty_folders() -> None:
    for path in (path for folder in WRITABLE for path in Path(folder).iterdir()):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
