"""Records which lines run, with coverage.py's own tracer.

It is loaded without the rest of that package, which would take longer than most suites.
"""

import json
import posixpath
import sys
import threading
from collections.abc import Iterable
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import FrameType
from typing import Any

from .places import FOLDER


def _extension() -> Any:
    package = PathFinder.find_spec("coverage")
    assert package
    spec = PathFinder.find_spec("coverage.tracer", package.submodule_search_locations)
    assert spec
    assert spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


EXTENSION = _extension()


class Tracing:
    def __init__(self, paths: Iterable[str]) -> None:
        self._measured = {FOLDER + path for path in paths}
        self._arcs: dict[str, set[int]] = {}
        self._sent: dict[str, set[int]] = {}
        self._dispositions: dict[str, object] = {}
        self._tracer: Any = None

    def resume(self) -> None:
        """Python drops a tracer when the stack overflows, and so may a debugger or a test."""
        if self._measured and (self._tracer is None or sys.gettrace() is not self._tracer):
            self._tracer = self._start()
            threading.settrace(self._join)

    def forget(self, filename: str) -> None:
        self._arcs.get(filename, set()).clear()

    def news(self) -> str:
        """The arcs that have not been reported yet."""
        new = {}
        for filename, arcs in list(self._arcs.items()):
            sent = self._sent.setdefault(filename, set())
            if unsent := arcs - sent:
                new[filename[len(FOLDER) :]] = list(unsent)
                sent |= unsent
        return json.dumps(new) if new else ""

    def _start(self) -> Any:
        tracer = EXTENSION.CTracer()
        tracer.data, tracer.trace_arcs, tracer.file_tracers = self._arcs, True, {}
        tracer.should_trace, tracer.should_trace_cache = self._disposition, self._dispositions
        tracer.lock_data = tracer.unlock_data = lambda: None
        tracer.should_start_context = tracer.switch_context = tracer.concur_id_func = None
        tracer.start()
        return tracer

    def _join(self, frame: FrameType, event: str, argument: object) -> Any:
        sys.settrace(None)
        return self._start()(frame, event, argument)

    def _disposition(self, filename: str, frame: FrameType) -> object:
        disposition = EXTENSION.CFileDisposition()
        disposition.source_filename = path = posixpath.normpath(posixpath.join(FOLDER, filename))
        disposition.trace = path in self._measured
        disposition.file_tracer, disposition.has_dynamic_filename = None, False
        return disposition
