"""Changes cells in one column of a table's file, and nothing else in it."""

import codecs
import io
import re
from collections.abc import Mapping

from gradeline_sdk.files import encoding_of

from .tables import Table

_DECIMAL = re.compile(r"-?\d+([.,])\d\d?(\d{3})?")


def with_numbers(content: bytes, table: Table, column: int, by_row: Mapping[int, float]) -> bytes:
    if not table.separator:
        return _in_workbook(content, table.sheet, column, by_row)
    encoding = "utf-16-be" if content.startswith(codecs.BOM_UTF16_BE) else encoding_of(content)
    text = content.decode(encoding, "surrogateescape")
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    separator, mark = table.separator, _decimal_mark(table)
    cell = re.compile(rf'(?: *"(?>(?:[^"]|"")*)")?[^{re.escape(separator)}\r\n]*')
    pieces, done = [], 0
    for row, number in sorted(by_row.items()):
        start, end, missing = _span(text, starts[row - 1], cell, separator, column)
        value = f"{number:.2f}".replace(".", mark)
        if separator in value or text[start:end].startswith('"'):
            value = f'"{value}"'
        pieces += [text[done:start], separator * missing, value]
        done = end
    return "".join([*pieces, text[done:]]).encode(encoding, "surrogateescape")


def _span(
    text: str, start: int, cell: re.Pattern[str], separator: str, column: int
) -> tuple[int, int, int]:
    """Where a row's cell lies, and how many separators the row lacks before it."""
    while True:
        found = cell.match(text, start)
        assert found
        if not column:
            return start, found.end(), 0
        if not text.startswith(separator, found.end()):
            return found.end(), found.end(), column
        start, column = found.end() + 1, column - 1


def _decimal_mark(table: Table) -> str:
    """The one that the file's own numbers have. Where there are none, semicolons imply commas."""
    cells = (cell for _, row in table.rows for cell in row)
    marks = [found[1] for found in map(_DECIMAL.fullmatch, cells) if found]
    return max(".,", key=marks.count) if marks else "," if table.separator == ";" else "."


def _in_workbook(content: bytes, sheet: str, column: int, by_row: Mapping[int, float]) -> bytes:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content))
    for row, number in by_row.items():
        book[sheet].cell(row, column + 1, number)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
