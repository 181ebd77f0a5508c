"""Copies of rows."""

from typing import Any, TypeVar

from .database import Base

Row = TypeVar("Row", bound=Base)


def copy_of(row: Row, **changes: Any) -> Row:
    """A new row with the same columns, but for `changes`. It gets an `id` of its own."""
    values = {each.key: getattr(row, each.key) for each in row.__mapper__.column_attrs}
    values.pop("id", None)
    return type(row)(**values | changes)
