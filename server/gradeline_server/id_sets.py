"""A test against thousands of ids, which are sent as one value.

`in_` binds each id by itself, which for a class takes longer than most queries do.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Dialect,
    SQLColumnExpression,
    bindparam,
    type_coerce,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import UserDefinedType


class _Listed(UserDefinedType[str]):
    """PostgreSQL gets an array's own spelling. It would convert any other again for each row."""

    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[str | None], str] | None:
        return (lambda value: f"{{{str(value)[1:-1]}}}") if dialect.name == "postgresql" else None


class _Among(FunctionElement[bool]):
    inherit_cache = True


def among(
    column: SQLColumnExpression[Any], ids: Iterable[int] | BindParameter[str]
) -> ColumnElement[bool]:
    """A parameter's value must come from `listed`."""
    value = ids if isinstance(ids, BindParameter) else bindparam(None, listed(ids))
    return _Among(column, type_coerce(value, _Listed())).as_comparison(1, 2)


def few(name: str) -> BindParameter[Any]:
    """For `in_`, in a query that is built once. Its value is a short list."""
    return bindparam(name, expanding=True)


def listed(ids: Iterable[int]) -> str:
    return json.dumps(sorted(ids))


@compiles(_Among)
def _in_json(test: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(each, **options) for each in test.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


@compiles(_Among, "postgresql")
def _in_array(test: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(each, **options) for each in test.clauses)
    return f"{column} = ANY ({ids}::bigint[])"
