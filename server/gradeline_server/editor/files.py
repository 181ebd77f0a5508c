"""The changes that can be made to a draft's files. Each may raise Refusal."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gradeline_pipeline import MAX_FILES, MAX_UNPACKED_BYTES, RejectedUpload
from gradeline_pipeline.assignments.folder import SETTINGS, proper_path
from gradeline_pipeline.uploads.paths import check_path, folders_of, is_junk, relative_path
from gradeline_pipeline.uploads.tree import unpack_folder
from gradeline_sdk import Files, decode, is_text

from ..refusal import Refusal
from .drafts import Changes, applied

MAX_EDITED_BYTES = 1_000_000


class ChangedElsewhere(Exception):
    def __init__(self, content: bytes | None) -> None:
        self.fingerprint = fingerprint(content)


def fingerprint(content: bytes | None) -> str:
    """Of a file as a page last saw it."""
    return "absent" if content is None else hashlib.sha256(content).hexdigest()


def editable_text(content: bytes) -> str | None:
    is_editable = len(content) <= MAX_EDITED_BYTES and (not content or is_text(content))
    return decode(content) if is_editable else None


def writing_text(files: Files, path: str, text: bytes, seen: str) -> Changes:
    """The text is UTF-8 with LF line ends. A file that had only CRLF ends keeps them."""
    old = files.get(path)
    if old and old.count(b"\r\n") == old.count(b"\n") > 0:
        text = text.replace(b"\n", b"\r\n")
    if old != text and fingerprint(old) != seen:
        raise ChangedElsewhere(old)
    return _checked(files, {path: text})


def creating(files: Files, path: str) -> Changes:
    _require_free(files, [path])
    return _checked(files, {path: b""})


def adding(files: Files, new: Files) -> Changes:
    return _checked(files, new)


def renaming(files: Files, old: str, new: str) -> Changes:
    """`old` is a file or a folder."""
    moved = {path: proper_path(new + path.removeprefix(old)) for path in _at(files, old)}
    gone = dict.fromkeys(moved)
    _require_free(applied(files, gone), list(moved.values()))
    return _checked(files, gone | {to: files[path] for path, to in moved.items()})


def deleting(files: Files, path: str) -> Changes:
    return _checked(files, dict.fromkeys(_at(files, path)))


def uploaded_files(uploads: Sequence[tuple[str, bytes]], folder: str, *, unpack: bool) -> Files:
    if not uploads:
        raise Refusal("No file was sent. Choose one or more.")
    with _refusing():
        named = (
            [pair for each in uploads for pair in unpack_folder([each]).items()]
            if unpack
            else uploads
        )
    prefix = f"{typed_path(folder)}/" if folder.strip(" /") else ""
    return {typed_path(prefix + name): content for name, content in named}


def typed_path(typed: str) -> str:
    if not typed.strip(" /"):
        raise Refusal("Give a name, such as reference/small.in.")
    try:
        check_path(path := proper_path(relative_path(typed.strip().strip("/"))))
    except RejectedUpload:
        raise Refusal(
            "That name is too long, has invisible characters, or leads outside the assignment."
        ) from None
    if is_junk(path):
        raise Refusal(f"{path} is named like an editor's or a system's own file, which is dropped.")
    return path


def _at(files: Files, path: str) -> list[str]:
    if found := [each for each in files if each == path or each.startswith(f"{path}/")]:
        return found
    raise Refusal(f"The draft no longer has {path}.")


def _require_free(files: Files, paths: Sequence[str]) -> None:
    if taken := next((path for path in paths if path in files), None):
        raise Refusal(f"{taken} exists already. Choose another name.")


def _checked(files: Files, changes: Changes) -> Changes:
    after = applied(files, changes)
    if SETTINGS not in after:
        raise Refusal(f"{SETTINGS} holds the chain, so it has to stay.")
    if len(after) > MAX_FILES or sum(map(len, after.values())) > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"An assignment can have at most {MAX_FILES:,} files, of "
            f"{MAX_UNPACKED_BYTES // 10**6} MB in all."
        )
    for path in after:
        if clash := next((each[:-1] for each in folders_of(path) if each[:-1] in after), None):
            raise Refusal(f"{clash} can't be both a file and a folder.")
    with _refusing():
        for path in changes:
            check_path(path)
    return changes


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except RejectedUpload as rejection:
        raise Refusal(str(rejection)) from None
