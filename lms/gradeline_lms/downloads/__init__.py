"""Recognises an LMS's bulk download, and sorts its entries into each student's latest attempt."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import IO

from gradeline_pipeline import Assignment, Entry, RejectedUpload, list_bulk, read_entries

from . import blackboard, brightspace, canvas, gradescope, moodle
from .pieces import Author, Piece


class Lms(StrEnum):
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"
    CANVAS = "Canvas"


_READERS: dict[Lms, Callable[[Sequence[Entry]], Iterator[Piece]]] = {
    Lms.MOODLE: moodle.read,
    Lms.BLACKBOARD: blackboard.read,
    Lms.BRIGHTSPACE: brightspace.read,
    Lms.GRADESCOPE: gradescope.read,
    Lms.CANVAS: canvas.read,
}
"""Canvas's names are the least distinctive, so it loses a tie."""
_LISTINGS = {Lms.BRIGHTSPACE: "index.html", Lms.GRADESCOPE: gradescope.METADATA}


class UnreadableDownload(Exception):
    """The message names the cause, and what to do."""


@dataclass(frozen=True)
class LeftOut:
    entry: str
    reason: str


@dataclass(frozen=True)
class Work:
    """One student's latest attempt."""

    author: Author
    label: str
    """Its first entry's path in the download."""
    entries: tuple[Entry, ...]
    late: bool
    reply_paths: tuple[str, ...]
    problem: str = ""

    def uploads(self, ignored: Sequence[str] = ()) -> list[tuple[str, bytes]]:
        """The files as the student sent them, for `read_upload`. Raises RejectedUpload."""
        if self.problem:
            raise RejectedUpload(self.problem)
        return read_entries(self.entries, ignored)


@dataclass(frozen=True)
class Download:
    lms: Lms
    works: tuple[Work, ...]
    left_out: tuple[LeftOut, ...]
    """Every entry that is in no work, but for the LMS's own listings and receipts."""


def read_download(source: Path | IO[bytes], assignment: Assignment | None = None) -> Download:
    """Reads a zip, or the folder that it was unpacked into. Raises UnreadableDownload."""
    try:
        entries = list_bulk(source)
        readings = {lms: list(read(entries)) for lms, read in _READERS.items()}
    except RejectedUpload as error:
        raise UnreadableDownload(str(error)) from None
    lms = max(readings, key=lambda lms: len({id(piece.entry) for piece in readings[lms]}))
    if not (pieces := readings[lms]):
        example = f" Its first entry is {entries[0].name[:200]}." if entries else " It is empty."
        raise UnreadableDownload(
            "It is not a download of submissions from Canvas, Moodle, Blackboard, Brightspace or "
            f"Gradescope.{example}"
        )
    if lms is Lms.CANVAS:
        pieces = canvas.restore_names(pieces, assignment)
    claimed = {id(piece.entry) for piece in pieces}
    left_out = [
        LeftOut(each.name, f"Its name doesn't say whose it is, as {lms}'s names do.")
        for each in entries
        if id(each) not in claimed and each.name.rpartition("/")[2] != _LISTINGS.get(lms)
    ]
    by_author: dict[tuple[str, str], list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_author[piece.author.id.lower(), piece.author.email].append(piece)
    works = [_latest(own, left_out) for own in by_author.values()]
    works.sort(key=lambda work: (work.author.name.casefold(), work.author.id))
    return Download(lms, tuple(works), tuple(dict.fromkeys(left_out)))


def _latest(pieces: list[Piece], left_out: list[LeftOut]) -> Work:
    times = {piece.attempt: piece.sent_at for piece in pieces}
    dated = {attempt: time for attempt, time in times.items() if time}
    if len(times) > 1 and len(dated) < len(times):
        problem = (
            f"Of the attempts {' and '.join(times)}, the latest can't be told, as a date can't be "
            "read. Download again with the LMS set to English, or keep only the latest."
        )
        return Work(pieces[0].author, pieces[0].entry.name, (), False, (), problem)
    latest = max(dated, key=lambda each: (dated[each], each), default=pieces[0].attempt)
    files: dict[str, Piece] = {}
    for piece in pieces:
        if piece.attempt != latest:
            left_out += [LeftOut(piece.entry.name, "There is a later attempt.")] * bool(piece.name)
        elif piece.unusable:
            left_out.append(LeftOut(piece.entry.name, piece.unusable))
        elif piece.name:
            if older := files.get(piece.name):
                left_out.append(LeftOut(older.entry.name, f"There is a later {piece.name}."))
            files[piece.name] = piece
    chosen = list(files.values()) or [each for each in pieces if each.attempt == latest]
    return Work(
        chosen[0].author,
        chosen[0].entry.name,
        tuple(replace(piece.entry, name=name) for name, piece in files.items()),
        any(piece.late for piece in chosen),
        tuple(dict.fromkeys(piece.reply_path for piece in chosen if piece.reply_path)),
        "" if files else chosen[0].unusable or "The latest attempt has no files.",
    )
