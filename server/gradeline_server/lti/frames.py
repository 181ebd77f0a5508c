"""The few pages that an LMS may post to, and show in a frame.

They read no cookie, so framing or forging one borrows nobody's sign-in.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Response, make_response, render_template, request
from flask.typing import ResponseReturnValue

from ..refusal import Refusal
from ..web.access import ANYONE
from ..web.routes import Routes
from ..web.security import HEADERS

Page = Callable[..., ResponseReturnValue]


class LmsRoutes(Routes):
    def for_lms(self, path: str) -> Callable[[Page], Page]:
        def declare(view: Page) -> Page:
            @wraps(view)
            def answer(**arguments: Any) -> ResponseReturnValue:
                try:
                    return view(**arguments)
                except Refusal as refusal:
                    return refused(refusal)

            return self._declare(path, ("GET", "POST"), ANYONE, by_token=True)(answer)

        return declare


def is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame", "embed", "object")


def framed(
    template: str, status: int = 200, *, posts_away: bool = False, **values: Any
) -> Response:
    """Any site may frame it: a platform's pages are often on another host than its issuer."""
    response = make_response(render_template(template, **values), status)
    policy = HEADERS["Content-Security-Policy"].replace(
        "frame-ancestors 'none'", "frame-ancestors *"
    )
    if posts_away:
        policy = policy.replace("form-action 'self'", "form-action *")
    response.headers["Content-Security-Policy"] = policy
    # An LMS that opened a window must hear from it.
    response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


def refused(refusal: Refusal) -> Response:
    return framed("lti/notice.html", 422, title="That didn't work", message=str(refusal))


def not_from_an_lms() -> Response:
    message = "This address is for an LMS, such as Moodle or Canvas. Open the assignment there."
    return framed("lti/notice.html", title="Start from your course", message=message)
