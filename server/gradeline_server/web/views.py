"""Serves the static files."""

from flask import Response, abort, request

from .access import ANYONE
from .assets import find_asset
from .routes import Routes

routes = Routes()


@routes.get("/static/<path:name>", ANYONE)
def asset(name: str) -> Response:
    found = find_asset(name) or abort(404)
    current = request.args.get("v") == found.version
    caching = "public, max-age=31536000, immutable" if current else "no-cache"
    return Response(found.content, mimetype=found.media_type, headers={"Cache-Control": caching})
