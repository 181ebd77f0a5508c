"""Tries one subject after another in a single copy of the runner, which is quicker than a stage.

Little but a subject's modules is new each time, so a failure here is only a suspicion.
"""

import builtins
import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

import pytest

from .importing import place_of_module
from .stage import Stage

Order = dict[str, Any]


def screen(
    session: pytest.Session,
    plan_of: Callable[[Order], Order],
    answers: int,
    orders: Iterable[bytes],
) -> None:
    plugins = session.config.pluginmanager
    known, modules = plugins.get_plugins(), set(sys.modules)
    finders, path, importing = list(sys.meta_path), list(sys.path), builtins.__import__
    os.write(answers, b"{}\n")
    for order in map(json.loads, orders):
        Stage(session, plan_of(order), answers).run_once(order)
        for name in sys.modules.keys() - modules:
            if place_of_module(sys.modules[name]):
                del sys.modules[name]
        for plugin in plugins.get_plugins() - known:
            plugins.unregister(plugin)
        sys.meta_path[:], sys.path[:], builtins.__import__ = finders, path, importing
