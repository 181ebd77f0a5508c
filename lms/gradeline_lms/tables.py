"""The one table reader: finds the separator, the sheet and the row of headings."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from .sheets import (
    MAX_TABLE_BYTES,
    SAVE_AGAIN,
    Row,
    Sheet,
    UnreadableTable,
    read_text,
    read_workbook,
    split_text,
)

SEPARATORS = ",\t;|"
ROWS_ABOVE_HEADINGS = 40


@dataclass(frozen=True)
class Table:
    headings: list[str]
    """As written. Empty if no row has a known heading."""
    rows: list[Row]
    separator: str = ""
    """Empty for a workbook."""
    sheet: str = ""


def heading_key(heading: str) -> str:
    """`E-Mail Address*` and `email_address` both give `emailaddress`."""
    plain = re.sub(r"\([^(]*\)$", "", heading).replace("#", "number")
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", plain).lower())


def read_table(content: str | bytes, known: Collection[str]) -> Table:
    """The table under the row that has most of the `known` heading keys."""
    if len(content) > MAX_TABLE_BYTES:
        raise UnreadableTable(f"The file is larger than {MAX_TABLE_BYTES // 1_000_000} MB.")
    if isinstance(content, bytes) and content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableTable(f"The file is an old .xls workbook, or has a password. {SAVE_AGAIN}")
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        separator, sheet = "", _best_sheet(content, known)
    else:
        text = read_text(content)
        separator = _separator(text, known)
        sheet = Sheet("", split_text(text, separator))
    rows = sheet.rows
    count, index = _headings_in(rows, known)
    if not count:
        return Table([], rows)
    headings = rows[index][1]
    body = [row for row in rows[index + 1 :] if row[1] != headings]
    return Table(headings, body, separator, sheet.name)


def _headings_in(rows: list[Row], known: Collection[str]) -> tuple[int, int]:
    """How many known headings the best row has, and its index."""
    top = rows[:ROWS_ABOVE_HEADINGS]
    counts = [len({key for key in map(heading_key, cells) if key in known}) for _, cells in top]
    best = max(counts, default=0)
    # In a bare list, one entry that happens to read "student" is not a heading.
    if not best or (best == 1 and counts[0] == 0 and _is_bare(top[: counts.index(best)])):
        return 0, 0
    return best, counts.index(best)


def _is_bare(rows: list[Row]) -> bool:
    return all(len(cells) == 1 and " " not in cells[0] for _, cells in rows)


def _separator(text: str, known: Collection[str]) -> str:
    lines = [line for line in text.splitlines() if line.strip(f" {SEPARATORS}")]

    def fit(separator: str) -> tuple[int, int]:
        rows: list[Row] = []
        for line in lines[:ROWS_ABOVE_HEADINGS]:
            with suppress(UnreadableTable):
                rows += split_text(line, separator)
        return _headings_in(rows, known)[0], sum(len(cells) for _, cells in rows)

    return max(SEPARATORS, key=fit)


def _best_sheet(content: bytes, known: Collection[str]) -> Sheet:
    sheets = [each for each in read_workbook(content) if each.rows]
    tables = [each for each in sheets if _headings_in(each.rows, known)[0] > 1]
    tables = tables or [each for each in sheets if _headings_in(each.rows, known)[0]] or sheets
    if len(tables) > 1:
        names = ", ".join(each.name for each in tables[:10])
        raise UnreadableTable(
            f"The workbook has several sheets that could be meant ({names}). "
            "Paste the rows of one, or save it as CSV."
        )
    return tables[0] if tables else Sheet("", [])
