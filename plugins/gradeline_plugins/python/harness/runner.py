"""The warm test runner: starts pytest before there is an upload, and then waits for an order."""

import gc
import importlib
import os
import re
import sys
from contextlib import suppress

from . import chance

UNUSED_PLUGINS = (
    *("cacheprovider", "stepwise", "junitxml", "pastebin", "doctest", "faulthandler"),
    *("unraisableexception", "threadexception", "setuponly", "setupplan", "debugging"),
)
ARGUMENTS = (
    *("-qq", "--capture=no", "--assert=plain", "--noconftest", "--rootdir=/work"),
    *("-c", os.devnull, "-o", "collect_imported_tests=false", "-o", "markers=weight\nhint"),
    *(f"-pno:{plugin}" for plugin in UNUSED_PLUGINS),
)


def main() -> None:
    gc.disable()
    orders, channel = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    sys.stdout = os.fdopen(nowhere, "w", closefd=False)
    packages, sys.argv = sys.argv[1:], ["pytest"]
    chance.install()
    if packages:
        _preload(packages)

    import pytest

    from .standing_in import Order, StandIn, read_order
    from .suite import Suite
    from .tracing import Tracing
    from .watch import Watch, exit_now

    class Waiting:
        def pytest_addoption(self, parser: pytest.Parser) -> None:
            """Other plugins read the options of the debugger, which is left out."""
            parser.addoption("--pdb", dest="usepdb", action="store_true")
            parser.addoption("--trace", action="store_true")

        def pytest_collection(self, session: pytest.Session) -> None:
            gc.freeze()
            gc.enable()

            def run(order: Order, orders: int, channel: int, go_ahead: int | None = None) -> None:
                request = order["request"]
                tracing = Tracing(request["measured"])
                watch = Watch(channel, order.pop("token"), tracing, request["test_seconds"])
                watch.install(orders, go_ahead)
                Suite(session, watch, request, set(order["done"])).run()

            stand_in = StandIn(orders, channel, run)
            os.write(channel, b"ready\n")
            order = read_order(orders)
            if order and order.get("request", {}).get("stay"):
                stand_in.run(order)
                order = read_order(orders)
            else:
                stand_in.dismiss()
            if order and "trials" in order:
                from .trials import serve

                serve(session, order, os.fdopen(orders, "rb"), channel)
            elif order:
                run(order, orders, channel)
            exit_now(0)

    # pytest's own account of a failure reads and parses source, and nobody would see it.
    for node in (pytest.Item, pytest.Function):
        for method in ("repr_failure", "_repr_failure_py"):
            setattr(node, method, lambda *_, **__: "")
    autoload = [] if packages else ["--disable-plugin-autoload"]
    sys.exit(pytest.main([*ARGUMENTS, *autoload], [Waiting()]))


def _preload(requirements: list[str]) -> None:
    """Imports the assignment's packages, so that no test's time goes on that."""
    from importlib.metadata import packages_distributions

    def plain(name: str) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", name)[0]).lower()

    wanted = set(map(plain, requirements))
    for module, distributions in packages_distributions().items():
        if wanted & set(map(plain, distributions)) and not module.startswith("_"):
            with suppress(Exception):  # A test that needs it meets the error itself.
                importlib.import_module(module)
