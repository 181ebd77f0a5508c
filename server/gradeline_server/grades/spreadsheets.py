"""Rows as CSV or as a workbook, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from gradeline_feedback import format_points

Row = Sequence[str | float | None]

MAX_COLUMN_WIDTH = 40
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")  # noqa: RUF001
_ALTERED_NUMBER = re.compile(r"0\d+|\d{12,}|\d+[eE]\d+|\d+([-/.:]\d+)+", re.ASCII)
"""What a spreadsheet would rob of zeros or digits, or read as a date."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_csv(rows: Iterable[Row]) -> bytes:
    """With a byte order mark, without which Excel doesn't read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(title: str, rows: Sequence[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        width = max(len(str(value or "")) for value in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, MAX_COLUMN_WIDTH)

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append(
            [as_text(value) if value and isinstance(value, str) else value for value in row]
        )
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _csv_cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else format_points(value)
    if _ALTERED_NUMBER.fullmatch(value):
        return f'="{value}"'
    return f"'{value}" if _FORMULA.match(value) else value
