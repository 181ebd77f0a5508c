"""Turns every failure into a page, or into JSON for the API."""

from flask import (
    Flask,
    current_app,
    flash,
    g,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask_wtf.csrf import CSRFError
from gradeline_pipeline import MAX_FILES
from werkzeug import Response
from werkzeug.exceptions import HTTPException, SecurityError, UnprocessableEntity
from werkzeug.routing import RequestRedirect

from ..database import utc_now
from ..errors import StorageError, StorageFull
from ..refusal import Refusal
from .access import Visit
from .features import features
from .guard import takes_token

EXPLANATIONS = {
    401: "Send a valid API token, in the header `Authorization: Bearer TOKEN`.",
    404: "There is nothing here, or it belongs to a course that you are not in.",
    405: "This address doesn't take that kind of request. Go back, and use the page's own button.",
    500: "Something went wrong on the server, and was logged. Please try again in a moment.",
}
TITLES = {403: "Not allowed", 404: "Not found", 413: "Too large", 503: "Back soon"}
STALE_FORM = "That form was out of date, so nothing was done. Go back, reload, and try again."


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer)
    app.register_error_handler(Refusal, lambda refusal: _answer(UnprocessableEntity(str(refusal))))
    app.register_error_handler(StorageError, _answer_storage_error)


def _answer_storage_error(error: StorageError) -> Response:
    current_app.logger.error("The database refused a request", exc_info=error)
    failure = HTTPException(str(error))
    failure.code = 507 if isinstance(error, StorageFull) else 503
    return _answer(failure)


def _answer(error: HTTPException) -> Response:
    if isinstance(error, RequestRedirect | SecurityError):
        return error.get_response()
    g.setdefault("visit", Visit(utc_now()))
    status = error.code or 500
    message = _explain(error)
    route = features().routes.get(request.endpoint or "")
    if route and route.answer_failure:
        return route.answer_failure(message)
    if takes_token():
        rejected = {"status": "rejected", "score": None} if status in (413, 422) else {}
        response = jsonify(message=message, **rejected)
        if status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
    elif status == 401:
        return _to_sign_in()
    else:
        title = TITLES.get(status, "That didn't work")
        response = make_response(render_template("web/error.html", title=title, message=message))
    response.status_code = status
    response.headers.update([each for each in error.get_headers() if each[0] != "Content-Type"])
    return response


def _explain(error: HTTPException) -> str:
    if isinstance(error, CSRFError):
        return STALE_FORM
    if error.code == 413:
        return (
            f"That is too much to send at once, so nothing was stored. The limit is "
            f"{(request.max_content_length or 0) // 1_000_000} MB, in {MAX_FILES:,} "
            "files. Leave out build output, libraries and videos, and send the rest as one zip."
        )
    return EXPLANATIONS.get(error.code or 500) or error.description or error.name


def _to_sign_in() -> Response:
    if request.method == "POST":
        flash("You had been signed out, so nothing was sent. Sign in, and do it again.", "bad")
        return redirect(url_for("accounts.sign_in"))
    wanted = request.full_path.removesuffix("?")
    return redirect(url_for("accounts.sign_in", next=None if wanted == "/" else wanted))
