"""Cuts long lists into numbered pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import abort, request
from sqlalchemy import Select
from sqlalchemy.orm import Session

from .routes import MAX_ID

PAGE_SIZE = 100

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    has_next: bool

    @property
    def previous_url(self) -> str | None:
        return _url(self.number - 1) if self.number > 1 else None

    @property
    def next_url(self) -> str | None:
        return _url(self.number + 1) if self.has_next else None


def page_of(session: Session, ordered: Select[Any], size: int | None = None) -> Page[Any]:
    """The first column of a query, on the page that the request asks for with `?page=`."""
    number, size = _number(), size or PAGE_SIZE
    rows = session.scalars(ordered.offset((number - 1) * size).limit(size + 1)).all()
    return Page(rows[:size], number, len(rows) > size)


def page_among(items: Sequence[T]) -> Page[T]:
    """As `page_of`, for a list that is in memory."""
    number = _number()
    end = number * PAGE_SIZE
    return Page(items[end - PAGE_SIZE : end], number, len(items) > end)


def _number() -> int:
    number = request.args.get("page", 1, type=int)
    if not 1 <= number <= MAX_ID // PAGE_SIZE:
        abort(400, "Pages are numbered from 1.")
    return number


def _url(number: int) -> str:
    query = request.args.to_dict() | {"page": str(number)}
    return f"{request.script_root}{request.path}?{urlencode(query)}"
