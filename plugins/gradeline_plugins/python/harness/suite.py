"""Runs one order's tests, file by file, in a pytest session."""

import unittest
from collections.abc import Generator, Mapping
from functools import partial
from typing import Any

import pytest

from . import chance, tolerance
from .collecting import collect, load_conftests, planned, sharer
from .failures import describe
from .importing import Importer
from .places import REFERENCE, last_name, place_of
from .watch import Watch

Items = dict[str, pytest.Item]
JUDGES = (unittest.TestCase, unittest, pytest)
"""What reference tests check with, and tested code might replace."""


class Suite:
    """Also a pytest plugin."""

    def __init__(
        self, session: pytest.Session, watch: Watch, request: Mapping[str, Any], done: set[str]
    ) -> None:
        self._session, self._watch, self._done = session, watch, done
        self._modules, self._units = request["modules"], request["units"]
        self._importer = Importer(
            self._modules,
            request["expected"],
            lambda key: watch.loading(key, self._modules[key]["role"] == "code"),
        )
        self._verdicts: list[dict[str, Any]] = []
        self._judges = [(judge, dict(vars(judge))) for judge in JUDGES]

    def run(self) -> None:
        self._importer.install()
        self._session.config.pluginmanager.register(self)
        groups = {unit: last_name(place_of(key)) for unit, key in self._units.items()}
        files = [{"id": id, "name": it, "group": it, "expands": True} for id, it in groups.items()]
        self._watch.send("planned", tests=files)
        waiting = chance.rearranged([unit for unit in self._units if unit not in self._done])
        for unit in waiting:
            work = partial(self._run_file, unit, groups[unit], is_last=unit == waiting[-1])
            if self._units[unit].startswith(REFERENCE) and unit != waiting[-1]:
                self._watch.apart(work)
            else:
                work()
        self._watch.send("done")

    def _run_file(self, unit: str, group: str, is_last: bool) -> None:
        key = self._units[unit]
        self._watch.start(unit)
        chance.restart(unit)
        try:
            load_conftests(self._session, self._importer, self._modules, key)
            module = self._importer.load(place_of(key))
            items = collect(self._session, unit, module, self._modules[key])
            plan = [planned(id, item, group) for id, item in items.items()]
        except BaseException as error:
            self._watch.finish(unit, **describe(error))
            return
        self._watch.send("planned", tests=plan)
        items = {id: items[id] for id in chance.rearranged(list(items)) if id not in self._done}
        if key.startswith(REFERENCE):
            self._restore_judges()
            sharing: dict[object, Items] = {}
            for id, item in items.items():
                sharing.setdefault(sharer(item), {})[id] = item
            for together in sharing.values():
                self._watch.apart(partial(self._run_tests, together, None))
        else:
            self._run_tests(items, None if is_last else self._session)
        self._watch.finish(unit, status="passed")

    def _restore_judges(self) -> None:
        for judge, members in self._judges:
            for name, member in members.items():
                if vars(judge).get(name) is not member:
                    setattr(judge, name, member)

    def _run_tests(self, items: Items, after: object) -> None:
        """pytest tears down whatever the node that comes next doesn't share."""
        for (id, item), following in zip(items.items(), [*items.values(), after][1:], strict=True):
            self._verdicts.clear()
            tolerance.met.clear()
            self._watch.start(id)
            chance.restart(id)
            try:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            except BaseException as error:
                self._verdicts.append(describe(error))
                self._session._setupstate.stack.clear()
            verdicts = [*map(describe, tolerance.met[:1]), *self._verdicts]
            verdicts.sort(key=lambda it: (it["status"] == "passed", it["status"] == "skipped"))
            self._watch.finish(id, **(verdicts[0] if verdicts else {"status": "error"}))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.skipped and hasattr(report, "wasxfail"):
            self._verdicts.append({"status": "skipped", "message": "It is expected to fail."})
        elif call.excinfo and not report.passed:
            self._verdicts.append(describe(call.excinfo.value))
        elif not report.passed:
            self._verdicts.append({"status": report.outcome, "message": str(report.longrepr)})
        elif call.when == "call":
            self._verdicts.append({"status": "passed"})
        return report
