"""Finds the functions by which features take part in each other's work."""

import importlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

SERVER = Path(__file__).parent


@cache
def functions_named(module: str, name: str) -> tuple[Callable[..., Any], ...]:
    """The function `name` of every feature whose `module` has one."""
    modules = (
        importlib.import_module(f"{SERVER.name}.{path.parent.name}.{module}")
        for path in sorted(SERVER.glob(f"*/{module}.py"))
    )
    return tuple(getattr(each, name) for each in modules if hasattr(each, name))
