"""Reads who is in a course from a table, or from a bare list of usernames and addresses."""

import re

from gradeline_sdk import Frozen

from .roster_columns import KNOWN, NOT_ENROLLED, STAFF_ROLE, columns_of, full_name, sections_in
from .sheets import Row, UnreadableTable
from .tables import Table, read_table

MAX_LENGTHS = {"username": 100, "email": 254, "student_id": 100, "name": 200, "sections": 200}
_ADDRESS = re.compile(r"[^\s@<>,;\"]+@[^\s@<>,;\".]+\.[^\s@<>,;\"]+")
_NAMED_ADDRESS = re.compile(r"([^<]*)<([^\s<>]+)>")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_NOTHING = {"-", "–", "n/a", "#n/a", "(null)"}
CANVAS_EXTRAS = {"points possible", "student, test", "test student"}
_NEEDS_HEADINGS = (
    "No column is headed Username, Email or Student ID. Put a row of headings above the students, "
    "or give only usernames or addresses, one on each line."
)


class Student(Frozen):
    row: int
    username: str = ""
    email: str = ""
    student_id: str = ""
    name: str = ""
    sections: tuple[str, ...] | None = None
    """None if the roster has no such column."""


class Skipped(Frozen):
    row: int
    text: str
    reason: str


class Roster(Frozen):
    students: tuple[Student, ...]
    """Someone who has a row for each of their sections is here once for each."""
    skipped: tuple[Skipped, ...]
    columns: dict[str, str]
    """The heading that each field was read from."""


class _Unusable(Exception):
    """Why a row is left out."""


def read_roster(content: str | bytes) -> Roster:
    """Raises `UnreadableTable` unless it finds a student."""
    table = read_table(content, KNOWN)
    columns = columns_of(table.headings)
    headings = {field: table.headings[index] for field, index in columns.items()}
    if not table.headings:
        table = Table(["Username", "Email", "Name"], _bare_list(table.rows))
        columns = columns_of(table.headings)
    if not columns.keys() & {"username", "email", "student_id"}:
        raise UnreadableTable(_NEEDS_HEADINGS)
    students, skipped = [], []
    for number, cells in table.rows:
        fields = {
            field: "" if index >= len(cells) or cells[index].lower() in _NOTHING else cells[index]
            for field, index in columns.items()
        }
        is_blank = not re.search(r"\w", "".join(fields.values()))
        if is_blank or fields.get("name", "").lower() in CANVAS_EXTRAS:
            continue
        try:
            if len(cells) > len(table.headings):
                raise _Unusable("It has more cells than there are headings. Is a comma unquoted?")
            students.append(_student(number, fields, headings))
        except _Unusable as reason:
            text = ", ".join(filter(None, fields.values()))[:100]
            skipped.append(Skipped(row=number, text=text, reason=str(reason)))
    if not students:
        why = f" Row {skipped[0].row}: {skipped[0].reason}" if skipped else ""
        raise UnreadableTable(f"The roster lists no students.{why}")
    return Roster(students=tuple(students), skipped=tuple(skipped), columns=headings)


def _student(number: int, fields: dict[str, str], headings: dict[str, str]) -> Student:
    if STAFF_ROLE.search(role := fields.get("role", "")):
        raise _Unusable(f"The role is {role[:50]}, and a roster adds only students.")
    if NOT_ENROLLED.search(status := fields.get("status", "")):
        raise _Unusable(f"{headings['status']} is {status[:50]}.")
    values = {
        "username": fields.get("username", "").lower().removeprefix("#"),
        "email": fields.get("email", "").lower().removeprefix("mailto:"),
        "student_id": re.sub(r"^(\d+)[.,]0+$", r"\1", fields.get("student_id", "").lstrip("#")),
        "name": full_name(fields),
    }
    if not (values["username"] or values["email"] or values["student_id"]):
        raise _Unusable("It has no username, address or student ID.")
    if values["email"] and not _ADDRESS.fullmatch(values["email"]):
        raise _Unusable(f"{values['email'][:50]} is not an email address.")
    for field in ("username", "student_id"):
        if _ROUNDED_NUMBER.fullmatch(values[field]):
            raise _Unusable(f"A spreadsheet has rounded {values[field]}. Export the roster again.")
    sections = None
    if "sections" in fields:
        sections = tuple(sections_in(fields["sections"], headings["sections"]))
    for field, text in [*values.items(), *(("sections", each) for each in sections or ())]:
        if len(text) > MAX_LENGTHS[field]:
            raise _Unusable(f"{text[:30]}… is longer than {MAX_LENGTHS[field]} characters.")
    return Student(row=number, sections=sections, **values)


def _bare_list(rows: list[Row]) -> list[Row]:
    """Rows of username, address and name. Several cells in a row could be one person's."""
    listed = []
    for number, cells in rows:
        for cell in filter(None, (each.strip(",; ") for each in cells)):
            if named := _NAMED_ADDRESS.fullmatch(cell):
                listed.append((number, ["", named[2], named[1].strip('" ')]))
            elif all(map(_ADDRESS.fullmatch, cell.split())):
                listed += [(number, ["", each]) for each in cell.split()]
            elif " " not in cell and sum(map(bool, cells)) == 1:
                listed.append((number, [cell]))
            else:
                raise UnreadableTable(f"Row {number} can't be read alone. {_NEEDS_HEADINGS}")
    return listed
