"""Describes an exception: its verdict, its message, the student's frames, and what is missing."""

import re
import sys
import traceback
import unittest
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

import pytest

from .importing import place_of_module
from .places import FOLDER, HIDDEN, WORK, last_name
from .tolerance import Spoilt

MAX_MESSAGE_CHARACTERS = 2000
MAX_FRAMES = 10
ADVICE_ON_OPTIONS = re.compile(r"\s*Use -v to get more diff|, use '?-vv?'? to show")
SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class Stopped(BaseException):
    """Ends an import that would never end by itself."""

    def __init__(self, message: str, status: str = "error") -> None:
        self.message, self.status = message, status


def describe(error: BaseException) -> dict[str, Any]:
    if isinstance(error, Spoilt):
        error = error.cause
    stack = list(traceback.walk_tb(error.__traceback__))
    trace = frames(reversed(stack))
    status, message = "error", _message(error)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(FOLDER):
        trace.insert(0, {"file": str(error.filename)[len(FOLDER) :], "line": error.lineno or 1})
    if isinstance(error, Stopped):
        status, message = error.status, error.message
    elif isinstance(error, SKIPS):
        by_test = not any(map(_is_tested_code, (frame for frame, _ in stack)))
        status = "skipped" if by_test else "failed"
        message = str(error) if by_test else "The tested code skipped this test."
    elif isinstance(error, AssertionError | pytest.fail.Exception):
        status = "failed"
    return {
        "status": status,
        "message": message[:MAX_MESSAGE_CHARACTERS],
        "trace": trace,
        "missing": [it] if (it := _missing(error, [frame for frame, _ in stack])) else [],
        "limit": "memory" if isinstance(error, MemoryError) else None,
    }


def frames(stack: Iterable[tuple[FrameType, int]]) -> list[dict[str, Any]]:
    """Those in the project's files. A recursion shows each of its lines once."""
    found = dict.fromkeys(
        (frame.f_code.co_filename[len(FOLDER) :], line or 1, frame.f_code.co_name)
        for frame, line in stack
        if frame.f_code.co_filename.startswith(FOLDER)
    )
    return [{"file": it[0], "line": it[1], "function": it[2]} for it in found][:MAX_FRAMES]


def _message(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):
        return f"The test has a parameter `{error.argname}`, and there is no fixture of that name."
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    summary = traceback.TracebackException.from_exception(error, limit=0, lookup_lines=False)
    text = "".join(summary.format_exception_only()).replace(FOLDER, "")
    return ADVICE_ON_OPTIONS.sub("", text).strip()


def _is_tested_code(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(FOLDER) and type(frame.f_builtins) is dict


def _missing(error: BaseException, stack: list[FrameType]) -> str | None:
    """What a reference test needed in vain, as `kind:name`."""
    tested = [frame for frame in stack if frame.f_code.co_filename.startswith(FOLDER)]
    if imported := [frame for frame in tested if frame.f_code.co_name == "<module>"]:
        kind = "input" if isinstance(error, EOFError) else "import"
        return f"{kind}:{last_name(imported[0].f_code.co_filename[:-3])}"
    if tested or not any(it.f_code.co_filename.startswith((HIDDEN, "<doctest")) for it in stack):
        return None
    match error:
        case SyntaxError(filename=str(file)):
            return f"import:{last_name(file[:-3])}"
        case ModuleNotFoundError(name=str(name)):
            return f"module:{name}"
        case ImportError():
            return f"name:{getattr(error, 'name_from', '')}"
        case NameError(name=str(name)):
            return f"name:{name}"
        case AttributeError(name=str(name), obj=ModuleType() as module):
            return f"name:{name}" if place_of_module(module).startswith(WORK) else None
        case AttributeError(name=str(name), obj=owner):
            kind_of = owner if isinstance(owner, type) else type(owner)
            is_tested = place_of_module(sys.modules.get(kind_of.__module__)).startswith(WORK)
            return f"name:{kind_of.__name__}.{name}" if is_tested else None
    return None
