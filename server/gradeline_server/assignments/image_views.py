"""The images in an assignment's statement."""

from pathlib import PurePosixPath

from flask import Response, abort
from flask.typing import ResponseReturnValue

from ..web import markdown
from ..web.access import MEMBERS
from ..web.routes import Routes
from ..web.transfers import download
from .models import Assignment
from .views import current_folder

routes = Routes()

IMAGE_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


@routes.get("/assignments/<id:assignment>/images/<path:image>", MEMBERS)
def image(assignment: Assignment, image: str) -> ResponseReturnValue:
    """Only what the statement shows is public: any other file may be part of a hidden test."""
    folder = current_folder(assignment)
    if image not in markdown.image_paths(folder.statement):
        abort(404)
    # The statement may have been written where letter case doesn't matter.
    alike = (data for path, data in folder.files.items() if path.lower() == image.lower())
    return image_response(image, folder.files.get(image) or next(alike, None) or abort(404))


def image_response(path: str, content: bytes) -> Response:
    """An `img` shows it. Opened by itself it is a download, so an SVG's script never runs."""
    name = PurePosixPath(path)
    response = download(name.name, content)
    response.content_type = IMAGE_TYPES.get(name.suffix.lower()) or abort(404)
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
    )
    return response
