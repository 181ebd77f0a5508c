"""Serves the API's description, which holds nothing of any course."""

from functools import cache
from typing import Any

from flask.typing import ResponseReturnValue

from ..web.access import ANYONE
from ..web.features import features
from ..web.routes import Routes
from .openapi import describe
from .routes import ApiRoutes

routes = Routes()


@routes.get("/api/openapi.json", ANYONE, by_token=True)
def openapi() -> ResponseReturnValue:
    return _description(tuple(it for it in features().modules if isinstance(it, ApiRoutes)))


@cache
def _description(modules: tuple[ApiRoutes, ...]) -> dict[str, Any]:
    return describe({name: it for each in modules for name, it in each.operations.items()})
