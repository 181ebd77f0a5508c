"""Answers the orders of the SDK's bench. This process itself never runs tested code.

A file of tests is loaded once for each subject, in a copy of this process: a stage. Each trial
then runs in a copy of the stage, so that it starts from fresh state.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

import pytest

from .disk import Disk
from .places import WORK, beside
from .screening import screen
from .stage import Stage, exit_now

MOST_STAGES = 8
SCREEN = (-1, "")
"""The key of the link that screens every subject."""
Order = dict[str, Any]


class _Link:
    """This side of a stage."""

    def __init__(self, serve: Callable[[int, BinaryIO], None], private: Iterable[int]) -> None:
        """In the stage, the private descriptors and the output lead nowhere, as the input does."""
        orders, answers = os.pipe(), os.pipe()
        if not (pid := os.fork()):
            try:
                for descriptor in (1, 2, orders[1], answers[0], *private):
                    os.dup2(0, descriptor)
                serve(answers[1], os.fdopen(orders[0], "rb"))
            finally:
                exit_now(0)
        os.close(orders[0])
        os.close(answers[1])
        self._pid, self.descriptors = pid, (orders[1], answers[0])
        self._orders, self._answers = os.fdopen(orders[1], "wb", 0), os.fdopen(answers[0], "rb")
        self.loading: Order = self._read()
        """What loading reached, and its `status` if it went wrong."""

    def ask(self, order: Order) -> Order:
        if "status" in self.loading:
            return self.loading
        with suppress(BrokenPipeError):
            self._orders.write(json.dumps(order).encode() + b"\n")
        return self._read()

    def close(self) -> None:
        self._orders.close()
        self._answers.close()
        os.waitpid(self._pid, 0)

    def _read(self) -> Order:
        line = self._answers.readline()
        return json.loads(line) if line else {"status": "failed"}


class _Trials:
    def __init__(self, session: pytest.Session, request: Order, private: list[int]) -> None:
        self._session, self._request, self._private = session, request, private
        self._disk = Disk()
        self._links: dict[tuple[int, str], _Link] = {}

    def answer(self, order: Order) -> Order:
        answer = self._screened(order) if order["screened"] else self._staged(order)
        return {
            "statuses": answer.get("statuses") or [answer["status"]] * len(order["tests"]),
            "steps": answer.get("steps", 0),
            "reached": answer.get("reached", []),
            "unfit": not self._disk.restore(),
        }

    def _screened(self, order: Order) -> Order:
        link = self._links.pop(SCREEN, None)
        link = link or self._fork(partial(screen, self._session, self._plan))
        answer = link.ask(order)
        if set(answer.get("statuses", ())) == {"passed"}:
            self._links[SCREEN] = link
        else:
            link.close()
        return answer

    def _staged(self, order: Order) -> Order:
        link = self._shared_link(order)
        # A mutant in code that runs on import must be switched on before that.
        if order["mutant"] in link.loading.get("reached", ()) or link.loading.get("writes"):
            self._disk.restore()
            link = self._link(order)
            answer = link.ask(order)
            link.close()
            return answer
        return link.ask(order)

    def _shared_link(self, order: Order) -> _Link:
        subject, path = order["subject"], _path(order)
        if not (link := self._links.pop((subject, path), None)):
            link = self._link(order | {"mutant": -1})
            link.loading["writes"] = not self._disk.is_untouched()
        self._links[subject, path] = link
        if len(self._links) > MOST_STAGES:
            self._links.pop(next(iter(self._links))).close()
        return link

    def _link(self, order: Order) -> _Link:
        def serve(answers: int, orders: BinaryIO) -> None:
            Stage(self._session, self._plan(order), answers).serve(order, orders)

        return self._fork(serve)

    def _fork(self, serve: Callable[[int, BinaryIO], None]) -> _Link:
        others = (it for link in self._links.values() for it in link.descriptors)
        return _Link(serve, [*self._private, *others])

    def _plan(self, order: Order) -> Order:
        subject, path = self._request["subjects"][order["subject"]], _path(order)
        modules = subject["modules"] | self._request["tests"]
        is_moved = WORK + beside(path) in modules and not subject["is_own"]
        return {
            "modules": modules,
            "key": WORK + (beside(path) if is_moved else path),
            "unit": f"{path}::",
            "expected": self._request["expected"],
            "lacks": set(subject["lacks"]),
            "is_own": subject["is_own"],
        }


def _path(order: Order) -> str:
    return str(order["tests"][0].rpartition("::")[0])


def serve(session: pytest.Session, opening: Order, orders: BinaryIO, channel: int) -> None:
    token = opening.pop("token")
    trials = _Trials(session, opening.pop("trials"), [orders.fileno(), channel])
    for name in [it for it in sys.modules if it.partition(".")[0] == __package__]:
        del sys.modules[name]  # A test that imports the harness gets a copy that knows nothing.
    with os.fdopen(channel, "w", buffering=1, closefd=False) as answers:
        print(f"{token}{{}}", file=answers)
        for line in orders:
            print(token + json.dumps(trials.answer(json.loads(line))), file=answers)
