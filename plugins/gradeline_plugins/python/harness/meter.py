"""What metered code calls: it switches one mutant on, counts steps, and bars introspection."""

import os
import re
import sys
from collections.abc import Callable, Collection
from types import CodeType, FrameType
from typing import Any, NoReturn

METER = os.urandom(16).hex()
"""The constant that stands for the meter in bytecode, so that it has no name a test could use."""
PRYING = (
    "object.__getattr__",
    "sys._getframe",
    "sys._current_",
    "sys.settrace",
    "gc.get_",
    "ctypes.",
)
PROCESSES = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "_posixsubprocess.")
SOURCE = re.compile(r"\.pyc?$|^/proc/")
GO_BETWEENS = {"inspect", "dis", "ctypes", "string", "pathlib", "runpy", "pkgutil"}
"""Modules that pry on their caller's behalf."""


class Switches(dict[int, bool]):
    """By mutant. Its keys are those whose code has run."""

    active = -1

    def __missing__(self, mutant: int) -> bool:
        self[mutant] = is_on = mutant == self.active
        return is_on


class Meter:
    def __init__(self, mutant: int, most_steps: int, stop: Callable[[str], NoReturn]) -> None:
        self.on = Switches()
        self.steps = 0
        self.start(mutant, most_steps, stop)

    def start(self, mutant: int, most_steps: int, stop: Callable[[str], NoReturn]) -> None:
        """`stop` ends the process with a status, so tested code can catch nothing."""
        self.on.active, self._most_steps, self._stop = mutant, most_steps, stop

    def step(self) -> bool:
        self.steps += 1
        if self.steps > self._most_steps:
            self._stop("failed")
        return True

    def bar(self) -> NoReturn:
        self._stop("barred")

    def bound(self, code: CodeType, mark: str) -> CodeType:
        """The mark is the METER of the process that compiled the code."""
        constants = tuple(
            self.bound(it, mark) if isinstance(it, CodeType) else self if it == mark else it
            for it in code.co_consts
        )
        return code.replace(co_consts=constants)

    def guard(self, filenames: Collection[str]) -> None:
        """From now on, code from these files can't pry or read source, or start a program."""
        is_looking = False

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            nonlocal is_looking
            if event.startswith(PROCESSES) and filenames:
                self.bar()
            reads = event == "open" and SOURCE.search(str(arguments[0]))
            if (reads or event.startswith(PRYING)) and not is_looking:
                is_looking = True  # Looking at frames is an event too.
                principal = _principal(sys._getframe(1))
                is_looking = False
                if principal in filenames or principal.startswith("<doctest"):
                    self.bar()

        sys.addaudithook(hook)


def _principal(frame: FrameType) -> str:
    """The file of the code that asked for what is happening in this frame."""
    while frame.f_back and (
        str(frame.f_globals.get("__name__")).partition(".")[0] in GO_BETWEENS
        or frame.f_code.co_filename == "<string>"
    ):
        frame = frame.f_back
    return frame.f_code.co_filename
