"""Moodle: `Full Name_{participant}_assignsubmission_file/…`, as folders or flat."""

from collections.abc import Iterator, Sequence

from gradeline_pipeline import Entry

from .pieces import TYPED_TEXT, Author, Piece, matching

_ENTRY = r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)(?:_?/|_)(?P<file>.+)"


def read(entries: Sequence[Entry]) -> Iterator[Piece]:
    for entry, parts in matching(entries, _ENTRY):
        # Moodle finds the participant after the first underscore.
        name = parts["name"].replace("_", " ")
        yield Piece(
            entry,
            Author(name, parts["id"]),
            parts["file"],
            unusable="" if parts["plugin"] == "file" else TYPED_TEXT,
            reply_path=f"{name}_{parts['id']}_assignsubmission_file_/feedback.html",
        )
