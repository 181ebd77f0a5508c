"""Canvas: `doejane[_LATE]_{user}_{attachment}_{file}`, where a repeated name gains `-1`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gradeline_pipeline import Assignment, Entry

from .pieces import TYPED_TEXT, Author, Piece, matching

_ENTRY = (
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})"
    r"|(?:(?P<name>[^/]*?)_)??(?P<late>(?:LATE|late)_)?(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_REPEAT_MARK = re.compile(rf"-(?:\d\d?|{_UUID})(?=(?:\.tar)?\.[^./]+$|$)")


def read(entries: Sequence[Entry]) -> Iterator[Piece]:
    found = sorted(matching(entries, _ENTRY), key=lambda pair: int(pair[1]["attachment"] or 0))
    for entry, parts in found:
        id = parts["anon"] or parts["user"]
        yield Piece(
            entry,
            Author(parts["name"] or f"anon_{id}", id),
            parts["file"] or "",
            late=bool(parts["late"] or parts["late_anon"]),
            unusable="" if parts["file"] else TYPED_TEXT,
            reply_path=parts["own"] if parts["file"] else "",
        )


def restore_names(pieces: Sequence[Piece], assignment: Assignment | None) -> list[Piece]:
    """Takes off Canvas's marks, but not the `-1` of a `part-1.py` or an `input-1.txt`."""
    paths = (*assignment.required_files, *assignment.files) if assignment else ()
    expected = {path.rpartition("/")[2].lower() for path in paths}
    unmarked = {each.name.lower() for each in pieces if len(_spellings(each.name)) == 1}
    rivals = Counter((each.author.id, _spellings(each.name)[-1].lower()) for each in pieces)

    def restored(piece: Piece) -> str:
        spellings = _spellings(piece.name)
        for evidence in (expected, unmarked):
            if known := [name for name in spellings if name.lower() in evidence]:
                return known[0]
        is_code = assignment is None or assignment.expected.is_source(piece.name)
        is_alone = rivals[piece.author.id, spellings[-1].lower()] == 1
        is_marked = (is_code and is_alone) or re.search(_UUID, piece.name)
        return spellings[:2][-1] if is_marked else piece.name

    return [replace(each, name=restored(each)) for each in pieces]


def _spellings(name: str) -> list[str]:
    """The name, and then with one mark fewer each time."""
    shorter = _REPEAT_MARK.sub("", name, count=1)
    return [name] if shorter in (name, "") else [name, *_spellings(shorter)]
