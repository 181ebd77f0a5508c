"""Sets of files in memory."""

import hashlib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeAlias

import chardet

Files: TypeAlias = Mapping[str, bytes]
"""Contents by relative path, with forward slashes."""


ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "big5hkscs", "cp932", "cp949"),
)
"""One single-byte code page only: a few accents can't tell them apart, so Zoë would turn Zoė."""


def encoding_of(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    return found["encoding"] or "utf-8"


def decode(content: bytes) -> str:
    """The text of a file, in any of the usual encodings, with LF line ends."""
    text = content.decode(encoding_of(content), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_text(content: bytes) -> bool:
    return chardet.detect(content)["encoding"] is not None


def as_utf8(content: bytes) -> bytes:
    """A text file as UTF-8 with LF line ends. Any other file stays as it is."""
    return decode(content).encode() if is_text(content) else content


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern fits the path or one of its folders, at any depth and in any case."""
    padded = f"/{path.lower()}/"
    return any(fnmatchcase(padded, form) for pattern in patterns for form in _forms(pattern))


@lru_cache(maxsize=1024)
def _forms(pattern: str) -> tuple[str, str]:
    """`**/` stands for some folders, or for none."""
    plain = PurePosixPath(pattern.lower().replace("\\", "/")).as_posix().strip("/")
    return f"*/{plain}/*", f"*/{plain.replace('**/', '')}/*"


def under(files: Files, folder: str) -> dict[str, bytes]:
    """The files in a folder, with paths relative to it."""
    prefix = folder.strip("/") + "/"
    return {path[len(prefix) :]: data for path, data in files.items() if path.startswith(prefix)}


def digest(files: Files) -> str:
    """A hash of the names and the contents."""
    total = hashlib.sha256()
    for path in sorted(files):
        total.update(path.encode() + b"\0" + hashlib.sha256(files[path]).digest())
    return total.hexdigest()
