"""Serves the API's description, which holds nothing of any course."""

from flask.typing import ResponseReturnValue

from ..web.access import ANYONE
from ..web.features import features
from ..web.routes import Routes
from .openapi import describe
from .routes import ApiRoutes

routes = Routes()


@routes.get("/api/openapi.json", ANYONE, by_token=True)
def openapi() -> ResponseReturnValue:
    modules = (each for each in features().modules if isinstance(each, ApiRoutes))
    return describe({name: it for each in modules for name, it in each.operations.items()})
