"""How a feature declares an API route. The same declaration makes its OpenAPI entry."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from flask import Response, request
from pydantic import BaseModel, Field, ValidationError

from ..refusal import Refusal
from ..web.access import Rule
from ..web.routes import Route, Routes
from ..web.transfers import MAX_REQUEST_BYTES

T = TypeVar("T")
ApiView = Callable[..., BaseModel]


class Listing(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The path of the next page; null on the last.")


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


class ApiRoutes(Routes):
    """Routes that take a token. Their views return a pydantic model."""

    def __init__(self) -> None:
        super().__init__()
        self.operations: dict[str, Operation] = {}

    def read(self, path: str, allow: Rule) -> Callable[[ApiView], ApiView]:
        return self._operation(path, "GET", allow, 200)

    def upload(self, path: str, allow: Rule) -> Callable[[ApiView], ApiView]:
        """A multipart POST with `files`, which creates something."""
        return self._operation(path, "POST", allow, 201)

    def _operation(
        self, path: str, method: str, allow: Rule, status: int
    ) -> Callable[[ApiView], ApiView]:
        def declare(view: ApiView) -> ApiView:
            hints = get_type_hints(view)
            fields = hints.get("fields")

            def answer(**things: Any) -> Response:
                reply = view(**things, fields=_read_fields(fields)) if fields else view(**things)
                return Response(reply.model_dump_json(), status, mimetype="application/json")

            route = Route(path, (method,), answer, allow, MAX_REQUEST_BYTES, by_token=True)
            self.declared[view.__name__] = route
            self.operations[view.__name__] = Operation(
                route, inspect.getdoc(view) or "", hints["return"], status, fields
            )
            return view

        return declare


def _read_fields(model: type[BaseModel]) -> BaseModel:
    try:
        return model.model_validate(request.form.to_dict())
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(f"The field {first['loc'][0]} is wrong: {first['msg']}.") from None
