"""Loads one file of tests with one subject, and runs each trial in a copy of this process."""

import dis
import gc
import inspect
import io
import json
import os
import random
import re
import sys
from collections.abc import Generator, Iterable
from contextlib import nullcontext
from types import CodeType
from typing import Any, NoReturn

import pytest

from . import chance, tolerance
from .collecting import collect, load_conftests
from .failures import SKIPS
from .importing import Importer
from .meter import Meter
from .places import filename, place_of

RANKS = ("skipped", "passed", "failed", "missing")
"""The later in this list, the more it says of a test that has several cases."""
WRONG_CALL = re.compile(r"unexpected keyword|positional argument|takes no arguments")
exit_now = os._exit


class _MeteredImporter(Importer):
    meter: Meter

    def _code(self, key: str) -> CodeType:
        return self.meter.bound(super()._code(key), self._modules[key]["meter"])


class Stage:
    """Also a pytest plugin."""

    def __init__(self, session: pytest.Session, plan: dict[str, Any], answers: int) -> None:
        self._session, self._plan, self._answers = session, plan, answers
        self._items: dict[str, list[pytest.Item]] = {}
        self._statuses: list[str] = []
        self._pid = os.getpid()

    def serve(self, first: dict[str, Any], orders: Iterable[bytes]) -> None:
        self._begin(first, guarded=True)
        seeded = random.getstate()
        gc.freeze()
        self._send(reached=list(self._meter.on))
        for line in orders:
            order = json.loads(line)
            # The copy may end in any way, so it answers through this process.
            reader, writer = os.pipe()
            if not (child := os.fork()):
                try:
                    os.close(self._answers)
                    self._answers, self._pid = writer, os.getpid()
                    chance.restart("")
                    random.setstate(seeded)
                    self._trial(order)
                finally:
                    exit_now(0)
            os.close(writer)
            with os.fdopen(reader, "rb") as answers:
                os.write(self._answers, answers.readline() or b'{"status": "failed"}\n')
            os.waitpid(child, 0)

    def run_once(self, order: dict[str, Any]) -> None:
        """In this very process. Its guard could not be lifted afterwards, so it has none."""
        self._begin(order, guarded=False)
        self._trial(order)

    def _begin(self, order: dict[str, Any], guarded: bool) -> None:
        self._meter = Meter(order["mutant"], order["steps"], self._stop)
        self._fresh_streams()
        chance.restart("")
        random.seed(0)
        try:
            self._load(guarded)
        except BaseException as error:
            self._stop(self._status(error))

    def _load(self, guarded: bool) -> None:
        modules, key, unit = self._plan["modules"], self._plan["key"], self._plan["unit"]
        importer = _MeteredImporter(modules, self._plan["expected"], lambda key: nullcontext())
        importer.meter = self._meter
        importer.install()
        self._session.config.pluginmanager.register(self)
        if guarded:
            self._meter.guard({filename(it) for it in modules if modules[it]["guarded"]})
        load_conftests(self._session, importer, modules, key)
        module = importer.load(place_of(key))
        for id, item in collect(self._session, "", module, modules[key]).items():
            self._items.setdefault(unit + re.sub(r"^/|/\d+$", "", id), []).append(item)

    def _trial(self, order: dict[str, Any]) -> None:
        self._meter.start(order["mutant"], order["steps"], self._stop)
        statuses = dict.fromkeys(order["tests"], "skipped")
        chosen = [(id, it) for id, items in self._items.items() if id in statuses for it in items]
        for at, (id, item) in enumerate(chosen, 1):
            status = self._run(item, chosen[at][1] if at < len(chosen) else None)
            statuses[id] = max(statuses[id], status, key=RANKS.index)
            if status == "failed" and len(statuses) == 1:
                break
        reached = list(self._meter.on) if order["mutant"] < 0 else []
        self._send(statuses=list(statuses.values()), steps=self._meter.steps, reached=reached)

    def _run(self, item: pytest.Item, following: pytest.Item | None) -> str:
        self._statuses.clear()
        tolerance.met.clear()
        try:
            if _needs_only_calling(item):
                item.obj()  # type: ignore[attr-defined]
                self._statuses.append("passed")
            else:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:
            self._statuses.append(self._status(error))
            self._session._setupstate.stack.clear()
        statuses = [*map(self._status, tolerance.met), *self._statuses]
        status = max(statuses, key=RANKS.index, default="skipped")
        return "missing" if status == "failed" and self._sets_lacking(item) else status

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed:
            self._statuses.append(self._status(call.excinfo.value) if call.excinfo else "failed")
        elif call.when == "call" and report.passed:
            self._statuses.append("passed")
        return report

    def _status(self, error: BaseException) -> str:
        error = error.cause if isinstance(error, tolerance.Spoilt) else error
        if isinstance(error, SKIPS):
            return "skipped"
        lacks = self._plan["lacks"]
        if isinstance(error, ImportError | NameError | AttributeError):
            named = re.findall(r"\w+", " ".join(re.findall(r"'([\w.]+)'", str(error))[-1:]))
            named += [getattr(error, "name_from", None) or ""]
            return "missing" if lacks & set(named) else "failed"
        is_foreign = not self._plan["is_own"] and isinstance(error, TypeError)
        return "missing" if is_foreign and WRONG_CALL.search(str(error)) else "failed"

    def _sets_lacking(self, item: pytest.Item) -> bool:
        """Whether it sets an attribute that only its author's code reads."""
        code = self._plan["lacks"] and getattr(getattr(item, "obj", None), "__code__", None)
        instructions = dis.get_instructions(code) if code else ()
        return any(
            it.opname == "STORE_ATTR" and it.argval in self._plan["lacks"] for it in instructions
        )

    def _fresh_streams(self) -> None:
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        sys.stdout, sys.stderr = (
            os.fdopen(it, "w", encoding="utf-8", errors="replace", closefd=False) for it in (1, 2)
        )

    def _send(self, **answer: object) -> None:
        if os.getpid() == self._pid:  # Not a copy that the tested code forked.
            os.write(self._answers, json.dumps(answer).encode() + b"\n")

    def _stop(self, status: str) -> NoReturn:
        self._send(status=status)
        exit_now(0)


def _needs_only_calling(item: pytest.Item) -> bool:
    """Then pytest has nothing to do for it, and doing that nothing takes longer than most tests."""
    return (
        type(item) is pytest.Function
        and not item.fixturenames
        and not next(item.iter_markers(), None)
        and not inspect.iscoroutinefunction(item.obj)
    )
