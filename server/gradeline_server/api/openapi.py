"""The OpenAPI document of the declared routes."""

import re
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from .routes import Failure, Listing, Operation, Rejection

ID_IN_PATH = re.compile(r"<id:(\w+)>")
FAILURES = {
    401: "The token is missing or not valid.",
    403: "The caller's role doesn't allow it.",
    404: "It doesn't exist, or belongs to a course that the caller is not in.",
    503: "The site is under maintenance, or its database is away.",
}
REJECTIONS = {413: "The upload is too large.", 422: "The upload is unusable, or too late."}
PAGE = {"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1, "default": 1}}
FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}


def describe(operations: Mapping[str, Operation]) -> dict[str, Any]:
    kinds = dict.fromkeys([Failure, Rejection, *(each.reply for each in operations.values())])
    schemas, shared = TypeAdapter.json_schemas(
        [(kind, "serialization", TypeAdapter(kind)) for kind in kinds],
        ref_template="#/components/schemas/{model}",
    )
    contents = {kind: {"application/json": {"schema": each}} for (kind, _), each in schemas.items()}
    paths: dict[str, dict[str, Any]] = {}
    for name, operation in operations.items():
        methods = paths.setdefault(ID_IN_PATH.sub(r"{\1}", operation.route.path), {})
        methods[operation.route.methods[0].lower()] = _entry(name, operation, contents)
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


def _entry(name: str, operation: Operation, contents: Mapping[Any, Any]) -> dict[str, Any]:
    parameters: list[dict[str, Any]] = [
        {"name": each, "in": "path", "required": True, "schema": {"type": "integer"}}
        for each in ID_IN_PATH.findall(operation.route.path)
    ]
    if issubclass(operation.reply, Listing):
        parameters.append(PAGE)
    replies = {operation.status: ("Success.", operation.reply)}
    replies |= {status: (text, Failure) for status, text in FAILURES.items()}
    entry: dict[str, Any] = {
        "operationId": name,
        "summary": operation.summary,
        "description": f"For {operation.route.rule.who}.",
        "parameters": parameters,
    }
    if "POST" in operation.route.methods:
        others = operation.fields.model_json_schema() if operation.fields else {}
        form = {
            "type": "object",
            "properties": {"files": FILES, **others.get("properties", {})},
            "required": ["files", *others.get("required", [])],
        }
        entry["requestBody"] = {
            "required": True,
            "content": {"multipart/form-data": {"schema": form}},
        }
        replies |= {status: (text, Rejection) for status, text in REJECTIONS.items()}
        replies[507] = ("The server's disk is full.", Failure)
    entry["responses"] = {
        str(status): {"description": text, "content": contents[kind]}
        for status, (text, kind) in sorted(replies.items())
    }
    return entry
