"""Finds the features: the subpackages of the server, each with its own routes and pages.

In a feature, every module named `api`, `views` or `*_views` has `routes`. `templates/NAME` is the
template `FEATURE/NAME`, and `static/NAME` is `asset("FEATURE/NAME")`. `templates/slots/SLOT.N.html`
is drawn wherever a page calls `slot("SLOT")`, in the order of N.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flask import current_app

from .routes import Route, Routes, Thing

SERVER = Path(__file__).parent.parent


@dataclass
class Features:
    folders: dict[str, Path] = field(default_factory=dict)
    modules: list[Routes] = field(default_factory=list)
    routes: dict[str, Route] = field(default_factory=dict)
    """By endpoint."""
    things: dict[str, Thing[Any]] = field(default_factory=dict)

    def add(self, feature: str, routes: Routes) -> None:
        self.modules.append(routes)
        self.things |= routes.things
        for name, route in routes.declared.items():
            if self.routes.setdefault(f"{feature}.{name}", route) is not route:
                raise ValueError(f"The feature {feature} has two views named {name}.")


def discover(*, demo: bool) -> Features:
    found = Features()
    for package in pkgutil.iter_modules([str(SERVER)]):
        if not package.ispkg or (package.name == "demo" and not demo):
            continue
        folder = found.folders[package.name] = SERVER / package.name
        for module in pkgutil.iter_modules([str(folder)]):
            if module.name in ("api", "views") or module.name.endswith("_views"):
                name = f"{SERVER.name}.{package.name}.{module.name}"
                found.add(package.name, importlib.import_module(name).routes)
    return found


def features() -> Features:
    found: Features = current_app.extensions["gradeline.features"]
    return found
