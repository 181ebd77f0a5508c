"""Turns a workbook or delimited text into rows of text, as a spreadsheet would show them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gradeline_sdk import decode

MAX_TABLE_BYTES = 5_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
SAVE_AGAIN = "Open it in a spreadsheet program, and save it as .xlsx or CSV."

Row = tuple[int, list[str]]
"""A row's number, counted from 1, and its cells up to the last that holds something."""

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")


class UnreadableTable(Exception):
    """The message names the cause, and what to do."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]


def read_workbook(content: bytes) -> list[Sheet]:
    """The visible sheets of an .xlsx file."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UnreadableTable("The workbook is too large. Save the one sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = (each for each in book.worksheets if each.sheet_state == "visible")
            return [Sheet(each.title, _filled(_cells_of(each))) for each in visible]
    except UnreadableTable:
        raise
    except Exception as error:  # openpyxl has no one type for a damaged file.
        raise UnreadableTable(f"The file is not a whole .xlsx workbook. {SAVE_AGAIN}") from error


def read_text(content: str | bytes) -> str:
    text = content if isinstance(content, str) else decode(content)
    if "\0" in text or text.startswith("%PDF"):
        raise UnreadableTable(f"The file is neither text nor an .xlsx workbook. {SAVE_AGAIN}")
    if re.match(r"\s*<(!doctype|html|table|\?xml|meta)", text, re.IGNORECASE):
        raise UnreadableTable(f"The file is a web page or XML, whatever its name. {SAVE_AGAIN}")
    return text


def split_text(text: str, separator: str) -> list[Row]:
    return _filled(_records(text, separator))


def clean(cell: str) -> str:
    """On one line, and without the `="007"` or `'007` that keeps a number's zeros."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return (kept[1] or kept[2] or "") if kept else text


def _records(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A note may run over lines, but lines with a cell each are rows that it swallowed.
            if any(_holds_rows(cell, separator, len(cells)) for cell in cells if "\n" in cell):
                raise UnreadableTable(f"Row {line} opens a quotation mark and doesn't close it.")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise UnreadableTable(f"Row {line} is too long. Check its quotation marks.") from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    later = cell.splitlines()[1:]
    return bool(later) and all(each.count(separator) >= max(width - 1, 1) for each in later if each)


def _cells_of(sheet: Any) -> Iterator[Row]:
    # Some programs write a wrong size into the sheet, which would cut it short.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > 2**20:
            raise UnreadableTable(f"The workbook has a row past a sheet's end. {SAVE_AGAIN}")
        yield number, [_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _shown(cell: Any) -> str:
    """A number with the format 0000000 shows leading zeros that its value lacks."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        digits = re.fullmatch(r"0+(?=;|$)", cell.number_format.partition(";")[0])
        return str(int(value)).zfill(len(digits[0]) if digits else 0)
    return "" if value is None else str(value)


def _filled(rows: Iterable[Row]) -> list[Row]:
    filled: list[Row] = []
    for number, raw in rows:
        cells = [cell and clean(cell) for cell in raw[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled.append((number, cells))
        if len(filled) > MAX_ROWS:
            raise UnreadableTable(f"The table has more than {MAX_ROWS:,} rows. Split it.")
    return filled
