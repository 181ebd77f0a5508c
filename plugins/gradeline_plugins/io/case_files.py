"""Sorts a folder's files into cases."""

import re
import shlex
from dataclasses import dataclass, field

from gradeline_sdk import Files, GraderError, decode

# Notepad adds `.txt` to a name, and Windows then hides it.
PART = re.compile(
    r"(?P<name>.+?)\.(?:(?P<folder>files|expected)/(?P<inside>.+)|(?P<kind>in|out|ans|args)(?:\.txt)?)",
    re.IGNORECASE,
)
WORD_PROCESSORS_QUOTES = str.maketrans("“”‘’", "\"\"''")  # noqa: RUF001


@dataclass
class CaseFiles:
    name: str
    parts: dict[str, bytes] = field(default_factory=dict)
    """By `in`, `out` and `args`."""
    files: dict[str, bytes] = field(default_factory=dict)
    expected: dict[str, bytes] = field(default_factory=dict)

    def arguments(self) -> tuple[str, ...]:
        text = decode(self.parts.get("args", b"")).translate(WORD_PROCESSORS_QUOTES)
        try:
            return tuple(shlex.split(text))
        except ValueError as error:
            raise GraderError(f"{self.name}.args can't be read: {error}.") from None


def sort_into_cases(files: Files) -> dict[str, CaseFiles]:
    """By name in small letters."""
    cases: dict[str, CaseFiles] = {}
    taken: dict[tuple[str, str], str] = {}
    for path in sorted(files):
        if not (part := PART.fullmatch(path)):
            continue
        case = cases.setdefault(key := part["name"].lower(), CaseFiles(part["name"]))
        if part["folder"]:
            folder = case.files if part["folder"].lower() == "files" else case.expected
            folder[part["inside"]] = files[path]
            continue
        kind = part["kind"].lower().replace("ans", "out")
        if (other := taken.setdefault((key, kind), path)) != path:
            raise GraderError(f"{other} and {path} are the same part of one case. Keep one.")
        case.parts[kind] = files[path]
    return cases


def other_files(files: Files) -> Files:
    return {path: content for path, content in files.items() if not PART.fullmatch(path)}
