"""The OpenAPI document of the declared routes."""

import re
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from .routes import Failure, Listing, Operation, Rejection

IN_PATH = re.compile(r"<(id:)?(\w+)>")
FAILURES = {
    401: "The token is missing or not valid.",
    403: "The caller's role doesn't allow it.",
    404: "It doesn't exist, or belongs to a course that the caller is not in.",
    503: "The site is under maintenance, or its database is away.",
}
REJECTIONS = {413: "The request is too large.", 422: "It is unusable, or a rule forbids it."}
PAGE = {"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1, "default": 1}}
FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}


def describe(operations: Mapping[str, Operation]) -> dict[str, Any]:
    kinds = dict.fromkeys([Failure, Rejection, *(each.reply for each in operations.values())])
    given = dict.fromkeys(
        it for each in operations.values() for it in (each.body, each.fields) if it
    )
    models: list[tuple[Any, JsonSchemaMode]] = [(each, "serialization") for each in kinds]
    models += [(each, "validation") for each in given]
    schemas, shared = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in models],
        ref_template="#/components/schemas/{model}",
    )
    paths: dict[str, dict[str, Any]] = {}
    for name, operation in operations.items():
        methods = paths.setdefault(IN_PATH.sub(r"{\2}", operation.route.path), {})
        methods[operation.route.methods[0].lower()] = _entry(name, operation, schemas, shared)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Gradeline", "version": version("gradeline")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _entry(
    name: str, operation: Operation, schemas: Mapping[Any, Any], shared: Mapping[str, Any]
) -> dict[str, Any]:
    replies = {operation.status: ("Success.", operation.reply)}
    replies |= {status: (text, Failure) for status, text in FAILURES.items()}
    entry: dict[str, Any] = {
        "operationId": name,
        "summary": operation.summary,
        "description": f"For {operation.route.rule.who}.",
        "parameters": _parameters(operation),
    }
    if operation.takes_files:
        own = schemas.get((operation.fields, "validation"))
        others = shared["$defs"][own["$ref"].rpartition("/")[2]] if own else {}
        form = {
            "type": "object",
            "properties": {"files": FILES, **others.get("properties", {})},
            "required": ["files", *others.get("required", [])],
        }
        content = {"multipart/form-data": {"schema": form}}
        entry["requestBody"] = {"required": True, "content": content}
    elif operation.body:
        content = {"application/json": {"schema": schemas[operation.body, "validation"]}}
        entry["requestBody"] = {"required": True, "content": content}
    if "GET" not in operation.route.methods:
        replies |= {status: (text, Rejection) for status, text in REJECTIONS.items()}
        replies[507] = ("The server's disk is full.", Failure)
    entry["responses"] = {
        str(status): {
            "description": text,
            "content": {"application/json": {"schema": schemas[kind, "serialization"]}},
        }
        for status, (text, kind) in sorted(replies.items())
    }
    return entry


def _parameters(operation: Operation) -> list[dict[str, Any]]:
    parameters: list[dict[str, Any]] = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if is_id else "string"},
        }
        for is_id, name in IN_PATH.findall(operation.route.path)
    ]
    if operation.query:
        fields = operation.query.model_json_schema()["properties"]
        parameters += [{"name": name, "in": "query", "schema": it} for name, it in fields.items()]
    return [*parameters, PAGE] if issubclass(operation.reply, Listing) else parameters
