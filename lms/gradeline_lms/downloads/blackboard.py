"""Blackboard: `{Assignment}_{username}_attempt_{time}_{file}`, with a receipt for each attempt."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise, takewhile

from gradeline_pipeline import Entry, RejectedUpload
from gradeline_sdk import decode

from .pieces import Author, Piece, matching

MAX_RECEIPT_BYTES = 1_000_000
_ENTRY = r"(?P<stem>(?P<who>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))(?:\.txt|_(?P<file>.+))"
"""The word before the time is `attempt` in the LMS's language."""
_AUTHOR = re.compile(r"[^:\n]+:\s*(.*) \(([^()\n]+)\)\s*")


def read(entries: Sequence[Entry]) -> Iterator[Piece]:
    found = list(matching(entries, _ENTRY))
    authors: dict[str, Author] = {}
    originals: dict[str, str] = {}
    for entry, parts in found:
        if not parts["file"] and (lines := _lines(entry)):
            named = _AUTHOR.fullmatch(lines[0])
            if named and parts["who"].lower().endswith(f"_{named[2].lower()}"):
                authors[parts["who"]] = Author(named[1], named[2])
            originals |= _original_names(lines, parts["stem"])
    title = _title({parts["who"] for _, parts in found}, authors)
    for entry, parts in found:
        who, file = parts["who"], parts["file"]
        username = who.removeprefix(title) if who.startswith(title) else who.rpartition("_")[2]
        yield Piece(
            entry,
            authors.get(who) or Author(username, username),
            originals.get(parts["own"], file) if file else "",
            attempt=parts["time"],
            sent_at=_time(parts["time"]),
        )


def _lines(receipt: Entry) -> list[str]:
    """Without its receipt, an attempt is still read by its entries' names."""
    with suppress(RejectedUpload, OSError):
        if receipt.read and receipt.size <= MAX_RECEIPT_BYTES:
            return decode(receipt.read()).strip().splitlines()
    return []


def _original_names(lines: list[str], stem: str) -> dict[str, str]:
    """Each stored name follows the original one. Their labels vary with the language."""
    values = [line.partition(":")[2].strip() for line in lines]
    return {
        stored: re.split(r"[/\\]", original)[-1]
        for original, stored in pairwise(values)
        if original and stored.startswith(f"{stem}_")
    }


def _title(everyone: set[str], authors: dict[str, Author]) -> str:
    """What comes before each username. Both may hold underscores."""
    for who, author in authors.items():
        return who[: -len(author.id)]
    words = zip(*(who.split("_")[:-1] for who in everyone), strict=False)
    return "".join(f"{each[0]}_" for each in takewhile(lambda each: len(set(each)) == 1, words))


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=UTC)
    except ValueError:
        return None
