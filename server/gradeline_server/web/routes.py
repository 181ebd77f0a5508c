"""How a feature declares its routes, each with its rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from flask.typing import ResponseReturnValue
from sqlalchemy import Select
from sqlalchemy.orm import Session
from werkzeug import Response
from werkzeug.routing import BaseConverter

from ..courses.models import Course
from .access import ANYONE, Rule, Visit

MAX_FORM_BYTES = 1_000_000
MAX_ID = 999_999_999

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., ResponseReturnValue])
Shortcut = Callable[..., Response | None]
"""Gets a session and the address's ids, once the caller is known and before any other check.

It answers a frequent poll that it can prove to be allowed, or leaves it to the guard with None.
"""


@dataclass(frozen=True)
class Route:
    path: str
    methods: tuple[str, ...]
    view: Callable[..., ResponseReturnValue]
    rule: Rule
    max_bytes: int = MAX_FORM_BYTES
    by_token: bool = False
    """It takes an API token, never a cookie, and so needs no CSRF token."""
    answer_failure: Callable[[str], Response] | None = None
    """For a client that speaks another system's protocol: the reply that shows it a message."""
    shortcut: Shortcut | None = None


@dataclass(frozen=True)
class Thing(Generic[T]):
    """What `<id:NAME>` in an address stands for. The view gets it, loaded, as NAME."""

    model: type[T]
    course_of: Callable[[Session, T], Course | None]
    owners_of: Callable[[T], Select[int]] | None = None
    """The ids of those whose work it is. A TA who reaches none of them can't open it."""
    hidden_from: Callable[[Session, T, Visit], bool] | None = None
    """Whether a member of its course must find that it doesn't exist."""


class Routes:
    """The routes of one module. The view `show` of the feature `courses` is `courses.show`."""

    def __init__(self, **things: Thing[Any]) -> None:
        self.things = things
        self.declared: dict[str, Route] = {}
        self.helpers: dict[str, Callable[..., Any]] = {}

    def helper(self, function: Callable[..., T]) -> Callable[..., T]:
        """Lets templates call the function, so that a slot can fetch what it shows."""
        self.helpers[function.__name__] = function
        return function

    def get(
        self, path: str, allow: Rule, *, by_token: bool = False, shortcut: Shortcut | None = None
    ) -> Callable[[View], View]:
        return self._declare(path, ("GET",), allow, by_token=by_token, shortcut=shortcut)

    def post(
        self, path: str, allow: Rule, *, max_bytes: int = MAX_FORM_BYTES
    ) -> Callable[[View], View]:
        return self._declare(path, ("POST",), allow, max_bytes=max_bytes)

    def form(
        self, path: str, allow: Rule, *, max_bytes: int = MAX_FORM_BYTES
    ) -> Callable[[View], View]:
        """A page that shows a form and receives it."""
        return self._declare(path, ("GET", "POST"), allow, max_bytes=max_bytes)

    def foreign_post(
        self, path: str, answer_failure: Callable[[str], Response], *, max_bytes: int
    ) -> Callable[[View], View]:
        """The view parses the body itself, finds the caller in it, and calls `guard.admit`."""
        return self._declare(
            path,
            ("POST",),
            ANYONE,
            max_bytes=max_bytes,
            by_token=True,
            answer_failure=answer_failure,
        )

    def _declare(
        self, path: str, methods: tuple[str, ...], allow: Rule, **options: Any
    ) -> Callable[[View], View]:
        def declare(view: View) -> View:
            self.declared[view.__name__] = Route(path, methods, view, allow, **options)
            return view

        return declare


class IdConverter(BaseConverter):
    """A row's id, small enough for every database. `url_for` takes the row or its id."""

    regex = r"[1-9][0-9]{0,8}"

    def to_python(self, value: str) -> int:
        return int(value)

    def to_url(self, value: Any) -> str:
        return str(getattr(value, "id", value))
