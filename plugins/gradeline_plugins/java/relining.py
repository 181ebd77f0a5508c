"""Makes a class's stack traces name the student's own file and lines, instead of a template's."""

import posixpath
from collections.abc import Sequence

from gradeline_sdk import Origin

from .class_files import ClassBytes, text_constant

HIDDEN = "the assignment's code"


def relined(code: bytes, origins: Sequence[Origin | None]) -> bytes:
    """A class that has lines of several fragments stays as it is, since it can name one file."""
    parsed = ClassBytes(code)
    tables = {
        start: {at: _origin(origins, parsed.number(at)) for at in parsed.line_entries(start)}
        for start in filter(None, map(parsed.line_table, parsed.methods))
    }
    files = {it.file for entries in tables.values() for it in entries.values() if it}
    if len(files) > 1:
        return code
    for start, entries in tables.items():
        for at, origin in entries.items():
            parsed.put(at, min(origin.line, 0xFFFF) if origin else 0)
        if not any(entries.values()):
            # Under any other name, the JVM passes the table over.
            parsed.put(start - 6, parsed.next_constant)
    if source_file := parsed.attributes.get("SourceFile"):
        parsed.put(source_file, parsed.next_constant)
    return parsed.extended(text_constant(posixpath.basename(next(iter(files), HIDDEN))))


def _origin(origins: Sequence[Origin | None], line: int) -> Origin | None:
    return origins[line - 1] if 0 < line <= len(origins) else None
