"""Makes a class's stack traces name the student's own file and lines, instead of a template's."""

import posixpath
import struct
from collections.abc import Sequence

from gradeline_sdk import Origin

HIDDEN = "the assignment's code"
UTF8, LONG, DOUBLE = 1, 5, 6
CONSTANT_BYTES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
"""By tag. Every other kind of constant but text takes four."""


def relined(code: bytes, origins: Sequence[Origin | None]) -> bytes:
    """A class that has lines of several fragments stays as it is, since it can name one file."""
    data = bytearray(code)
    texts, pool_end = _constants(data)
    starts, members_end = _line_tables(data, texts, pool_end)
    tables = {
        start: {at: _origin(origins, _number(data, at)) for at in _entries(data, start)}
        for start in starts
    }
    files = {it.file for entries in tables.values() for it in entries.values() if it}
    if len(files) > 1:
        return code
    added = _number(data, 8)
    for start, entries in tables.items():
        for at, origin in entries.items():
            struct.pack_into(">H", data, at, min(origin.line, 0xFFFF) if origin else 0)
        if not any(entries.values()):
            # Under any other name, the JVM passes the table over.
            struct.pack_into(">H", data, start - 6, added)
    for name, start in _attributes(data, members_end)[0]:
        if texts[name] == b"SourceFile":
            struct.pack_into(">H", data, start, added)
    struct.pack_into(">H", data, 8, added + 1)
    data[pool_end:pool_end] = _constant(posixpath.basename(next(iter(files), HIDDEN)))
    return bytes(data)


def _origin(origins: Sequence[Origin | None], line: int) -> Origin | None:
    return origins[line - 1] if 0 < line <= len(origins) else None


def _constant(text: str) -> bytes:
    return struct.pack(">BH", UTF8, len(text.encode())) + text.encode()


def _number(data: bytearray, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size])


def _constants(data: bytearray) -> tuple[dict[int, bytes], int]:
    """The pool's texts by number, and where the pool ends."""
    texts, number, at = {}, 1, 10
    while number < _number(data, 8):
        tag = data[at]
        size = 2 + _number(data, at + 1) if tag == UTF8 else CONSTANT_BYTES.get(tag, 4)
        if tag == UTF8:
            texts[number] = bytes(data[at + 3 : at + 1 + size])
        number, at = number + 1 + (tag in (LONG, DOUBLE)), at + 1 + size
    return texts, at


def _attributes(data: bytearray, at: int) -> tuple[list[tuple[int, int]], int]:
    """The number of each one's name with the start of its content, and where they end."""
    found, count, at = [], _number(data, at), at + 2
    for _ in range(count):
        found.append((_number(data, at), at + 6))
        at += 6 + _number(data, at + 2, 4)
    return found, at


def _line_tables(data: bytearray, texts: dict[int, bytes], pool_end: int) -> tuple[list[int], int]:
    """Where each method's table starts, and where the methods end."""
    tables: list[int] = []
    at = pool_end + 8 + 2 * _number(data, pool_end + 6)
    for _kind in ("fields", "methods"):
        count, at = _number(data, at), at + 2
        for _ in range(count):
            attributes, at = _attributes(data, at + 6)
            for start in (start for name, start in attributes if texts[name] == b"Code"):
                handlers = start + 8 + _number(data, start + 4, 4)
                inner, _end = _attributes(data, handlers + 2 + 8 * _number(data, handlers))
                tables += (it for name, it in inner if texts[name] == b"LineNumberTable")
    return tables, at


def _entries(data: bytearray, table: int) -> range:
    """Where each line number is."""
    return range(table + 4, table + 4 + 4 * _number(data, table), 4)
