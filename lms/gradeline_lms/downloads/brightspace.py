"""Brightspace: `{user}-{folder} - Jane Doe - Sep 12, 2015 6:31 PM`, as folders or flat."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from dateutil import parser
from gradeline_pipeline import Entry

from .pieces import Author, Piece, matching

_ENTRY = (
    r"(?P<stem>(?P<id>\d+)-\d+ ?- (?P<name>[^/]+?) ?- "
    r"(?P<attempt>(?P<day>(?:(?! - )[^/])*?\d{4}(?:[-.]\d\d){0,2}),?\s"
    r"(?P<hour>\d\d?)[:_.h-]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?))"
    r"(?P<joint>/| - )(?P<file>.+)"
)


def read(entries: Sequence[Entry]) -> Iterator[Piece]:
    for entry, parts in matching(entries, _ENTRY):
        yield Piece(
            entry,
            Author(parts["name"], parts["id"]),
            parts["file"],
            attempt=parts["attempt"],
            sent_at=_time(parts),
            reply_path=f"{parts['stem']}{parts['joint']}feedback.html",
        )


def _time(parts: re.Match[str]) -> datetime | None:
    """None for a month in another language, or for numbers that could be in either order."""
    if not re.search(r"^\d{4}|[A-Za-z]{3}", parts["day"]):
        return None
    half = f"{parts['half']}M" if parts["half"] else ""
    try:
        moment = parser.parse(f"{parts['day']} {parts['hour']}:{parts['minute']} {half}")
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=UTC)
