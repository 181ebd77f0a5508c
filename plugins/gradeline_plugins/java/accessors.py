"""Finds simple getters and setters, which coverage may leave out."""

import re
from base64 import b64decode
from collections.abc import Iterable

from .class_files import ClassBytes, Method

GETS = re.compile(rb"(\x2a\xb4|\xb2)..[\xac-\xb0]", re.DOTALL)
"""Load a field of this object or of a class, and return it."""
SETS = re.compile(rb"(\x2a[\x1b\x1f\x23\x27\x2b]\xb5|[\x1a\x1e\x22\x26\x2a]\xb3)..\xb1", re.DOTALL)
"""Store the first parameter in such a field, and return."""


def accessor_lines(classes: Iterable[str]) -> set[int]:
    """The lines that hold nothing else, of one file's classes."""
    simple: set[int] = set()
    others: set[int] = set()
    for code in classes:
        parsed = ClassBytes(b64decode(code))
        for method in parsed.methods:
            lines = map(parsed.number, parsed.line_entries(parsed.line_table(method)))
            (simple if _is_simple(method, parsed.instructions(method)) else others).update(lines)
    return simple - others


def _is_simple(method: Method, instructions: bytes) -> bool:
    if re.match(r"get[A-Z]", method.name):
        return method.descriptor.startswith("()") and bool(GETS.fullmatch(instructions))
    takes_one = re.fullmatch(r"\(\[*(L[^;]+;|\w)\)V", method.descriptor)
    return bool(re.match(r"set[A-Z]", method.name) and takes_one and SETS.fullmatch(instructions))
