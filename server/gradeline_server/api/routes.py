"""How a feature declares an API route. The same declaration makes its OpenAPI entry."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from flask import Response, request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..refusal import Refusal
from ..web.access import Rule
from ..web.routes import MAX_FORM_BYTES, Route, Routes, Shortcut
from ..web.transfers import MAX_REQUEST_BYTES

T = TypeVar("T")
ApiView = Callable[..., BaseModel]


class Listing(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The path of the next page; null on the last.")


class Given(BaseModel):
    """What a request gives. A misspelled field must not pass for one that was left out."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Created(BaseModel):
    id: int


class Failure(BaseModel):
    message: str


class Rejection(Failure):
    """Nothing was stored."""

    status: Literal["rejected"] = "rejected"
    score: None = None


@dataclass(frozen=True)
class Operation:
    """What a view's docstring and annotations say."""

    route: Route
    summary: str
    reply: Any
    status: int
    fields: type[BaseModel] | None
    """The type of the view's parameter `fields`, which gets all form fields but `files`."""
    body: type[BaseModel] | None
    """The type of its parameter `body`, which gets the request's JSON."""
    query: type[BaseModel] | None
    """The type of its parameter `query`, which gets the address's parameters but `page`."""
    takes_files: bool


class ApiRoutes(Routes):
    """Routes that take a token. Their views return a pydantic model."""

    def __init__(self) -> None:
        super().__init__()
        self.operations: dict[str, Operation] = {}

    def read(
        self, path: str, allow: Rule, *, shortcut: Shortcut | None = None
    ) -> Callable[[ApiView], ApiView]:
        return self._operation(path, "GET", allow, shortcut=shortcut)

    def upload(
        self, path: str, allow: Rule, method: Literal["POST", "PUT"] = "POST"
    ) -> Callable[[ApiView], ApiView]:
        """A multipart request with `files`."""
        return self._operation(path, method, allow, takes_files=True)

    def change(
        self, method: Literal["POST", "PUT", "PATCH", "DELETE"], path: str, allow: Rule
    ) -> Callable[[ApiView], ApiView]:
        """Its JSON arrives as the view's `body`."""
        return self._operation(path, method, allow)

    def _operation(
        self,
        path: str,
        method: str,
        allow: Rule,
        *,
        takes_files: bool = False,
        shortcut: Shortcut | None = None,
    ) -> Callable[[ApiView], ApiView]:
        status = 201 if method == "POST" else 200
        max_bytes = MAX_REQUEST_BYTES if takes_files else MAX_FORM_BYTES

        def declare(view: ApiView) -> ApiView:
            hints = get_type_hints(view)
            parts = {name: hints.get(name) for name in ("fields", "body", "query")}

            def answer(**things: Any) -> Response:
                given = {name: _read(name, model) for name, model in parts.items() if model}
                return json_reply(view(**things, **given), status)

            route = Route(
                path, (method,), answer, allow, max_bytes, by_token=True, shortcut=shortcut
            )
            self.declared[view.__name__] = route
            summary = inspect.getdoc(view) or ""
            self.operations[view.__name__] = Operation(
                route, summary, hints["return"], status, takes_files=takes_files, **parts
            )
            return view

        return declare


def json_reply(reply: BaseModel, status: int = 200) -> Response:
    return Response(reply.model_dump_json(), status, mimetype="application/json")


def _read(part: str, model: type[BaseModel]) -> BaseModel:
    try:
        if part == "body":
            return model.model_validate_json(request.get_data())
        if part == "query":
            return model.model_validate({k: v for k, v in request.args.items() if k != "page"})
        if stray := request.files.keys() - {"files"}:
            raise Refusal(f"The field {min(stray)} came as a file. Only `files` takes files.")
        return model.model_validate(request.form.to_dict())
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise Refusal(
                "The body must be a JSON object, sent as `Content-Type: application/json`: "
                f"{first['msg']}."
            ) from None
        field = ".".join(map(str, first["loc"]))
        raise Refusal(f"The field {field} is wrong: {first['msg']}.") from None
