"""Gradescope: `submission_{id}/…`, with `submission_metadata.yml` saying whose each is."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import yaml
from dateutil import parser
from gradeline_pipeline import Entry, RejectedUpload
from gradeline_sdk import decode

from .pieces import Author, Piece, matching

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 300_000_000
"""It holds the output of every earlier attempt."""
_ENTRY = r"(?P<key>submission_\d+)/(?P<file>.+)"


def read(entries: Sequence[Entry]) -> Iterator[Piece]:
    found = list(matching(entries, _ENTRY))
    listings = [each for each in entries if each.name.rpartition("/")[2] == METADATA]
    if not found:
        return
    metadata = _metadata(min(listings, key=lambda each: len(each.name))) if listings else {}
    for entry, parts in found:
        key = parts["key"]
        facts = _mapping(metadata.get(key))
        people = facts.get("submitters")
        authors = [_author(_mapping(each), key) for each in people or [None]]
        for author in dict.fromkeys(authors):
            yield Piece(entry, author, parts["file"], key, _time(facts.get("created_at")))


def _metadata(entry: Entry) -> dict[str, Any]:
    if entry.read is None or entry.size > MAX_METADATA_BYTES:
        raise RejectedUpload(f"{METADATA} is over {MAX_METADATA_BYTES // 1_000_000} MB, or a link.")
    try:
        # The base loader builds no objects from Ruby's tags, and keeps an id's leading zeros.
        return _mapping(yaml.load(decode(entry.read()), yaml.CBaseLoader))
    except yaml.YAMLError as error:
        raise RejectedUpload(f"{METADATA} is damaged. Export the submissions again.") from error


def _mapping(value: object) -> dict[str, Any]:
    """With plain keys in place of Ruby's `:symbols`."""
    pairs = value.items() if isinstance(value, dict) else ()
    return {key.lstrip(":"): each for key, each in pairs}


def _author(facts: dict[str, Any], key: str) -> Author:
    name, sid, email = (_text(facts.get(each)) for each in ("name", "sid", "email"))
    return Author(name or email or key, sid or email or f"{key} {name}".strip(), email.lower())


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""


def _time(value: object) -> datetime | None:
    try:
        moment = parser.parse(_text(_mapping(value).get("utc", value)))
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
