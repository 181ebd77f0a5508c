"""Files on their way in and out."""

import io
import zipfile
from collections.abc import Iterable

from flask import Response, request, send_file
from gradeline_pipeline import MAX_UPLOAD_BYTES
from gradeline_sdk import Files
from werkzeug.utils import secure_filename

MAX_REQUEST_BYTES = MAX_UPLOAD_BYTES + 500_000
"""An upload at the limit, with room for the form around it."""


def uploads() -> list[tuple[str, bytes]]:
    """The names and contents in the request's field `files`."""
    return [
        (each.filename, each.read()) for each in request.files.getlist("files") if each.filename
    ]


def download(name: str, content: bytes) -> Response:
    """Users' bytes as an attachment, which a browser saves and never shows as a page."""
    response = send_file(
        io.BytesIO(content),
        mimetype="application/octet-stream",
        as_attachment=True,
        download_name="".join(each if each.isprintable() else "_" for each in name),
    )
    response.headers["Cache-Control"] = "no-store"
    return response


def zip_download(title: str, files: Files) -> Response:
    return download(f"{secure_filename(title) or 'files'}.zip", zipped(files))


def streamed_zip_download(title: str, chunks: Iterable[bytes]) -> Response:
    """For an archive that is too large to hold in memory."""
    response = Response(chunks, mimetype="application/octet-stream")
    name = f"{secure_filename(title) or 'files'}.zip"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for path in sorted(files):
            writer.writestr(path, files[path])
    return archive.getvalue()
