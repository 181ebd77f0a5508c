"""Matches a download's students to the rows of a gradebook, and fills in their grades."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from . import gradebook_columns as columns
from .cells import with_numbers
from .downloads import Lms
from .downloads.pieces import Author
from .roster_columns import columns_of, full_name
from .rosters import CANVAS_EXTRAS
from .sheets import UnreadableTable
from .tables import heading_key, read_table

T = TypeVar("T")
_NOT_ASSIGNED = {"ex", "excused", "exempt", "n/a"}
_KEY_COLUMN = {
    Lms.CANVAS: "ID, as Canvas's gradebook has",
    Lms.MOODLE: "Identifier. Give the assignment's grading worksheet, not the course's gradebook",
    Lms.BLACKBOARD: "Username, as Blackboard's Grade Center has",
    Lms.BRIGHTSPACE: "OrgDefinedId, or First Name and Last Name. Export it again with those",
    Lms.GRADESCOPE: "Student ID or Email",
}


@dataclass(frozen=True)
class GradebookRow:
    number: int
    name: str
    lms_id: str
    """Canvas's ID, or Moodle's participant."""
    username: str
    email: str
    student_id: str
    cells: tuple[str, ...]

    @property
    def label(self) -> str:
        id = self.lms_id or self.username or self.student_id or self.email
        return f"{self.name} ({id})" if self.name and id else self.name or id


@dataclass(frozen=True)
class Filled:
    content: bytes
    count: int
    remarks: tuple[str, ...]
    exceptions: dict[str, list[str]]
    """Whoever got no grade, under the reason."""


class Gradebook:
    """A file that an instructor downloaded. Raises UnreadableTable if it can't serve."""

    def __init__(self, content: bytes, lms: Lms) -> None:
        self._content, self._lms = content, lms
        self._table = read_table(content, columns.GRADEBOOK_HEADINGS)
        self.rows = list(self._rows()) if self._table.headings else []
        if not any(any(map(key, self.rows)) for key, _ in self._keys()):
            raise UnreadableTable(f"It lists no students under a column headed {_KEY_COLUMN[lms]}.")

    def column(self, title: str, named: str | None = None) -> int:
        column = columns.grade_column(self._table, title, named)
        self._out_of(column)
        return column

    def match(self, authors: Sequence[Author]) -> dict[Author, GradebookRow]:
        """Each author's row, where a key is theirs alone in both files."""
        matched: dict[Author, GradebookRow] = {}
        for of_row, of_author in self._keys():
            taken = {row.number for row in matched.values()}
            rows, people = _sole(self.rows, of_row), _sole(authors, of_author)
            found = {people[key]: rows[key] for key in people.keys() & rows.keys()}
            if self._lms is Lms.BRIGHTSPACE and of_row is not _row_name:
                # Its downloads usually have an internal number, which may equal another's ID.
                found = {it: row for it, row in found.items() if _may_be(it, row)}
            matched = {it: row for it, row in found.items() if row.number not in taken} | matched
        return matched

    def fill(self, column: int, scores: Mapping[Author, float | None], max_score: float) -> Filled:
        """A score of None leaves its cell as it is."""
        matched = self.match(list(scores))
        out_of = self._out_of(column) or max_score
        numbers, unchanged = {}, []
        for author, score in scores.items():
            if row := matched.get(author):
                old = row.cells[column] if column < len(row.cells) else ""
                if old.lower() in _NOT_ASSIGNED:
                    unchanged.append(f"{row.label}: the cell says {old}")
                elif score is None:
                    unchanged.append(f"{row.label}: no final score")
                else:
                    numbers[row.number] = scaled(score, max_score, out_of)
        remarks = [f"The column is {self._table.headings[column]}."]
        if max_score and out_of != max_score:
            remarks.append(f"Scores out of {max_score:g} were scaled to its {out_of:g} points.")
        if self._lms is Lms.BRIGHTSPACE:
            remarks.append("Where Brightspace's two files share no id, a unique name matched.")
        taken = {row.number for row in matched.values()}
        exceptions = {
            "Only in the download": [it.label for it in scores if it not in matched],
            "Only in the gradebook": [row.label for row in self.rows if row.number not in taken],
            "Cells left as they were": unchanged,
        }
        content = with_numbers(self._content, self._table, column, numbers)
        return Filled(content, len(numbers), tuple(remarks), exceptions)

    def _out_of(self, column: int) -> float | None:
        return columns.out_of(self._table, column, {row.number for row in self.rows})

    def _keys(self) -> list[tuple[Callable[[GradebookRow], str], Callable[[Author], str]]]:
        """What the two files have in common, the surest first."""
        match self._lms:
            case Lms.CANVAS | Lms.MOODLE:
                return [(lambda row: _id(row.lms_id), _author_id)]
            case Lms.BLACKBOARD:
                return [(lambda row: _id(row.username), _author_id)]
            case Lms.BRIGHTSPACE:
                return [(_student_id, _author_id), (_row_name, lambda it: name_key(it.name))]
            case Lms.GRADESCOPE:
                return [
                    (_student_id, _author_id),
                    (lambda row: row.email or row.username, lambda it: it.email),
                ]

    def _rows(self) -> Iterable[GradebookRow]:
        places = columns_of(self._table.headings)
        keys = [heading_key(each) for each in self._table.headings]
        if (participant := columns.participant_column(self._table)) is not None:
            places = columns_of(["", *self._table.headings[1:]])
            if self._lms is Lms.MOODLE:
                places["lms_id"] = participant
        elif self._lms is Lms.CANVAS and "id" in keys:
            places["lms_id"] = keys.index("id")
        for number, cells in self._table.rows:
            fields = {field: cells[at] for field, at in places.items() if at < len(cells)}
            lms_id = fields.get("lms_id", "")
            row = GradebookRow(
                number,
                full_name(fields),
                lms_id if participant is None else columns.participant_number(lms_id),
                fields.get("username", "").lower().removeprefix("#"),
                fields.get("email", "").lower(),
                fields.get("student_id", "").removeprefix("#"),
                tuple(cells),
            )
            has_key = any(key(row) for key, _ in self._keys()) or row.username or row.email
            if has_key and name_key(row.name) not in map(name_key, CANVAS_EXTRAS):
                yield row


def name_key(name: str) -> str:
    """The same for `Doe, Jane` and `jane doe`."""
    return " ".join(sorted(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())))


def _sole(items: Iterable[T], key: Callable[[T], str]) -> dict[str, T]:
    holders = defaultdict(list)
    for item in items:
        holders[key(item)].append(item)
    return {each: held[0] for each, held in holders.items() if each and len(held) == 1}


def _id(text: str) -> str:
    """What a spreadsheet leaves of it."""
    return re.sub(r"^0*(\d+?)([.,]0+)?$", r"\1", unicodedata.normalize("NFKC", text).lower())


def _author_id(author: Author) -> str:
    return _id(author.id)


def _student_id(row: GradebookRow) -> str:
    return _id(row.student_id)


def _row_name(row: GradebookRow) -> str:
    return name_key(row.name)


def _may_be(author: Author, row: GradebookRow) -> bool:
    return not row.name or not set(name_key(author.name).split()).isdisjoint(_row_name(row).split())


def scaled(score: float, max_score: float, out_of: float) -> float:
    """To two decimals, halves up, as every score is rounded."""
    exact = Decimal(str(score))
    if max_score:
        exact = exact * Decimal(str(out_of)) / Decimal(str(max_score))
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))
