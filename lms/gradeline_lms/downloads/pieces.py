"""What each LMS's reader says of the entries that it recognises."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from gradeline_pipeline import Entry


@dataclass(frozen=True)
class Author:
    name: str
    id: str
    """As the LMS's download gives it. It tells people apart, where names may not."""
    email: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Piece:
    """One entry of a download, and whose it is."""

    entry: Entry
    author: Author
    name: str
    """The file's path within the student's work. Empty if the entry is the LMS's own."""
    attempt: str = ""
    sent_at: datetime | None = None
    """By the LMS's clock. It only orders one student's attempts."""
    late: bool = False
    unusable: str = ""
    """Why the entry can't be graded, if it can't."""
    reply_path: str = ""
    """Where the LMS looks for this student's feedback."""


TYPED_TEXT = "It is text or a link that was typed into the LMS, and not a file."


def matching(entries: Iterable[Entry], pattern: str) -> Iterator[tuple[Entry, re.Match[str]]]:
    """Matches from the outermost folder that fits, as a download may have been zipped again."""
    form = re.compile(rf"(?:[^/]*/){{0,4}}?(?P<own>{pattern})", re.DOTALL)
    for entry in entries:
        if len(entry.name) <= 1000 and (found := form.fullmatch(entry.name)):
            yield entry, found
