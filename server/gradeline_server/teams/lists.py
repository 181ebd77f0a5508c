"""Reads a list of teams, as people type one or as an LMS exports its groups."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from gradeline_lms import UnreadableTable
from gradeline_lms.sheets import Row, read_text, split_text
from gradeline_lms.tables import heading_key, read_table

from ..refusal import Refusal

TEAM_HEADINGS = [
    word + ending
    for ending in ("name", "", "s", "id", "code", "number")
    for word in ("group", "team")
]
PERSON_HEADINGS = {
    *("username", "login", "loginid", "netid", "user", "email", "emailaddress", "studentid"),
    *("id", "idnumber", "userid", "sisuserid", "name", "fullname", "student", "studentname"),
}
MEMBER_HEADINGS = {
    "members",
    *(f"{word}{number}" for word in ("member", "student", "partner") for number in range(1, 31)),
}
KNOWN = {*TEAM_HEADINGS, *PERSON_HEADINGS, *MEMBER_HEADINGS}


class People:
    """Finds a student by any of their username, address, ID and full name, in that order."""

    def __init__(self, students: Iterable[tuple[int, Sequence[str | None]]]) -> None:
        self._by_kind: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for user_id, names in students:
            for kind, name in enumerate(names):
                self._by_kind[kind][_key(name or "")].add(user_id)

    def find(self, text: str) -> tuple[int, set[int]]:
        """The kind of name that it is, and all who have it."""
        key = _key(text)
        found = ((kind, names[key]) for kind, names in self._by_kind.items() if key in names)
        return next(found, (0, set())) if key else (0, set())

    def in_cell(self, cell: str, place: str) -> list[int]:
        """A cell names one student, or several with commas or spaces between them."""
        if ids := self.find(cell)[1]:
            if len(ids) > 1:
                raise Refusal(f"{place}: “{cell}” fits {len(ids)} students. Use a username.")
            return list(ids)
        parts = re.split("[,;]", cell) if re.search("[,;]", cell) else cell.split()
        if len(parts) > 1 and any(self.find(part)[1] for part in parts):
            return [
                id for part in parts if part.strip() for id in self.in_cell(part.strip(), place)
            ]
        raise Refusal(f"{place}: “{cell[:100]}” is not a student of this course.")


def read_teams(content: str | bytes, people: People) -> list[list[int]]:
    """A team to a line, or a student to a line beside the name of their team."""
    try:
        table = read_table(content, KNOWN)
    except UnreadableTable as error:
        raise Refusal(str(error)) from None
    keys = list(map(heading_key, table.headings))
    if any(people.find(each)[1] for each in table.headings) or len(KNOWN.intersection(keys)) < 2:
        is_text = isinstance(content, str) or not content.startswith(b"PK")
        teams = _bare(_rows_of(content) if is_text else table.rows, people)
    elif columns := [at for at, key in enumerate(keys) if key in MEMBER_HEADINGS]:
        teams = _by_line([(n, _cells_at(cells, columns)) for n, cells in table.rows], people)
    elif label := next((each for each in TEAM_HEADINGS if each in keys), None):
        columns = [at for at, key in enumerate(keys) if key in PERSON_HEADINGS]
        teams = _by_label(table.rows, keys.index(label), columns, people)
    else:
        raise Refusal("The list has no column that is headed Team or Group.")
    if not (teams := [each for each in teams if each]):
        raise Refusal("The list names no team. Put each on a line, like: ana, ben, carla")
    return teams


def _rows_of(content: str | bytes) -> list[Row]:
    text = re.sub(r"^sep=.", "", read_text(content))
    try:
        return split_text(text, max(",\t;|", key=text.count))
    except UnreadableTable as error:
        raise Refusal(str(error)) from None


def _bare(rows: list[Row], people: People) -> list[list[int]]:
    rows = [(line, [cell for cell in cells if cell]) for line, cells in rows if any(cells)]
    for at in (0, 1) if all(len(cells) == 2 for _, cells in rows) else ():
        labels = [cells[at] for _, cells in rows]
        names_nobody = not any(people.find(each)[1] for each in labels)
        if names_nobody and len(set(labels)) < len(labels):
            return _by_label(rows, at, [1 - at], people)
    unlabelled = []
    for line, (first, *others) in rows:
        if not people.find(first)[1]:
            first = re.sub(r"^[^:]*:|^(team|group) ?\w+$", "", first, flags=re.IGNORECASE)
        unlabelled.append((line, [first.strip(), *others]))
    return _by_line(unlabelled, people)


def _by_line(rows: Sequence[tuple[int, list[str]]], people: People) -> list[list[int]]:
    return [
        [id for cell in cells if cell for id in people.in_cell(cell, f"Line {line}")]
        for line, cells in rows
    ]


def _by_label(
    rows: list[Row], label_at: int, columns: Sequence[int], people: People
) -> list[list[int]]:
    """A student without a label is left as they are."""
    teams: dict[str, list[int]] = defaultdict(list)
    for line, cells in rows:
        label = _key("".join(_cells_at(cells, [label_at]))).rstrip(".")
        names = [each for each in _cells_at(cells, columns) if each]
        if label and names:
            known = [each for each in names if people.find(each)[1]] or names
            surest = min(known, key=lambda each: people.find(each)[0])
            teams[label] += people.in_cell(surest, f"Line {line}")
    return list(teams.values())


def _cells_at(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [cells[at] for at in columns if at < len(cells)]


def _key(name: str) -> str:
    """Word processors and phones curl an apostrophe."""
    straight = unicodedata.normalize("NFKC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(straight.casefold().split())
