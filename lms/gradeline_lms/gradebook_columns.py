"""Which column of a downloaded gradebook takes the grades, and what it is out of."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from .roster_columns import KNOWN
from .sheets import UnreadableTable
from .tables import Table, heading_key

PARTICIPANT = ("identifier", "identifiant", "identificador", "identificativo", "id")
"""Moodle's worksheet, in its languages. Its cells are like `Participant 12`."""
_GRADE = ("grade", "bewertung", "note", "calificacion", "cijfer", "valutazione", "nota")
_MAXIMUM = (
    *("maximumgrade", "bestwertung", "notemaximale", "calificacionmaxima", "maximumcijfer"),
    *("valutazionemassima", "notamaxima"),
)
GRADEBOOK_HEADINGS = {*KNOWN, *PARTICIPANT, *_GRADE, *_MAXIMUM, "endoflineindicator"}
_DECORATION = re.compile(r"\s*(\(\d+\)|(\[[^\[]*\]\s*)?\|\d+|Points Grade(\s*<.*>)?)$", re.I)
_OUT_OF = re.compile(r"(?:\[[^\[\]\d]*: *(?:up to )?|MaxPoints: *)(\d[\d.,]*)")
_PARTICIPANT_CELL = re.compile(r"[^\W\d][^\d]*?(\d+)")


def participant_column(table: Table) -> int | None:
    """The first column, if this is Moodle's grading worksheet."""
    cells = [row[0] for _, row in table.rows if row[0]]
    is_named = heading_key(table.headings[0]) in PARTICIPANT
    return 0 if is_named and cells and _PARTICIPANT_CELL.fullmatch(cells[0]) else None


def participant_number(cell: str) -> str:
    return found[1] if (found := _PARTICIPANT_CELL.fullmatch(cell)) else ""


def grade_column(table: Table, title: str, named: str | None) -> int:
    """The column that is named, or else the one with the assignment's title."""
    headings, wanted = table.headings, named or title
    keys = [heading_key(each) for each in headings]
    if not named and participant_column(table) is not None:
        wanted = next((headings[keys.index(key)] for key in _GRADE if key in keys), wanted)
    titles = [_DECORATION.sub("", _narrow(each)) for each in headings]
    for names, key in ((headings, str.casefold), (titles, str.casefold), (titles, _plain)):
        found = [index for index, name in enumerate(names) if name and key(name) == key(wanted)]
        if len(found) > 1:
            fitting = "; ".join(headings[index] for index in found)
            raise UnreadableTable(f"Several columns fit {wanted}: {fitting}. Name one in full.")
        if found:
            return found[0]
    items = [name for name, whole in zip(titles, headings, strict=True) if name != whole] or titles
    near = get_close_matches(wanted, items, n=8, cutoff=0)
    raise UnreadableTable(
        f"No column is headed {wanted}. Name the one to fill. The nearest are: {'; '.join(near)}."
    )


def out_of(table: Table, column: int, student_rows: Collection[int]) -> float | None:
    """Blackboard and Brightspace put it in the heading, Canvas in a row, Moodle in a column."""
    if found := _OUT_OF.search(_narrow(table.headings[column])):
        return _number(found[1])
    keys = [heading_key(each) for each in table.headings]
    maximum = next((keys.index(key) for key in _MAXIMUM if key in keys), None)
    for number, row in table.rows:
        place = maximum if number in student_rows else column
        cell = row[place] if place is not None and place < len(row) else ""
        is_stated = number in student_rows or "pointspossible" in map(heading_key, row)
        # Canvas's row of points has another label in other languages.
        if cell and (is_stated or (re.search(r"\d", cell) and number < min(student_rows))):
            return _number(cell)
    return None


def _plain(title: str) -> str:
    """`Lab 1: Meter` and `lab 1 - meter` agree, and `Lab 1.1` and `Lab 11` don't."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", _narrow(title).casefold()))


def _narrow(text: str) -> str:
    """East Asian keyboards type full-width brackets and digits."""
    return unicodedata.normalize("NFKC", text)


def _number(text: str) -> float:
    """A mark before exactly three digits groups thousands, and any other is the decimal mark."""
    plain = re.sub(r"[., ](?=\d{3}(\D|$))", "", text).replace(",", ".")
    if not re.fullmatch(r"\d+(\.\d+)?", plain):
        raise UnreadableTable(f"The column is out of {text[:50]}, which is not a plain number.")
    return float(plain)
