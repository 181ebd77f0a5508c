"""The entries of one archive, read within an allowance."""

import bz2
import gzip
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any

from ..errors import RejectedUpload
from .limits import Allowance
from .paths import name_of, printable
from .tar_headers import bounded_headers

ZIP_AGAIN = (
    "Make a new zip (on Windows: right-click the folder, then Compress or Send to; "
    "on a Mac: right-click, then Compress), and upload that."
)

_SUFFIX = re.compile(r"(\.tar)?\.(zip|jar|tar|tgz|tbz2|txz|gz|bz2|xz|rar|7z)$", re.IGNORECASE)
_COMPRESSIONS: dict[bytes, Callable[[BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_UNSUPPORTED = {b"Rar!\x1a\x07": "RAR", b"7z\xbc\xaf\x27\x1c": "7-Zip"}
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6", b"PK\7\x08")
_ZIP_LISTING = b"PK\1\2"
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, IndexError, OverflowError, RuntimeError),
)


@dataclass(frozen=True)
class Entry:
    """A file that is read only if it is wanted."""

    name: str
    size: int
    """As declared. Reading gives no more than this."""
    read: Callable[[], bytes] | None
    """None for a link or a special file."""


def is_archive(path: str, content: bytes) -> bool:
    """Judged by name, since documents are zips too, or by content if the name has no suffix."""
    starts = (*_ZIP_STARTS, *_COMPRESSIONS, *_UNSUPPORTED)
    return bool(_SUFFIX.search(path)) or ("." not in name_of(path) and content.startswith(starts))


def is_library(path: str) -> bool:
    """Whether the archive is of a kind that is more often used than unpacked."""
    return path.lower().endswith(".jar")


def without_suffix(path: str) -> str:
    stem = _SUFFIX.sub("", path)
    return stem if name_of(stem).strip(".") else path


def entries(name: str, content: bytes, allowance: Allowance) -> Iterator[Entry]:
    """The archive's files. Its content tells its format, whatever its name says."""
    if not content:
        raise RejectedUpload(f"{name} is empty: it has 0 bytes. {ZIP_AGAIN}")
    for start, kind in _UNSUPPORTED.items():
        if content.startswith(start):
            raise RejectedUpload(f"{name} is a {kind} archive, which can't be opened. {ZIP_AGAIN}")
    with _reading(name):
        if _is_tar(content):
            yield from _tar_entries(name, content, allowance)
        elif content.startswith(tuple(_COMPRESSIONS)):
            yield from _compressed_entries(name, content, allowance)
        elif content.startswith(_ZIP_STARTS) or zipfile.is_zipfile(BytesIO(content)):
            yield from _zip_entries(name, content, allowance)
        else:
            raise RejectedUpload(
                f"{name} is not really an archive: renaming a file doesn't make it one. {ZIP_AGAIN}"
            )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise RejectedUpload(
            f"{name} is damaged, or was cut short while it was saved or sent. {ZIP_AGAIN}"
        ) from error


def _zip_entries(name: str, content: bytes, allowance: Allowance) -> Iterator[Entry]:
    # Opening a zip parses its whole listing, which takes seconds if that is huge.
    allowance.expect_entries(content.count(_ZIP_LISTING))
    return listed_in_zip(name, zipfile.ZipFile(BytesIO(content)), allowance)


def listed_in_zip(name: str, archive: zipfile.ZipFile, allowance: Allowance) -> Iterator[Entry]:
    def read(info: zipfile.ZipInfo) -> bytes:
        if info.flag_bits & _ZIP_ENCRYPTED:
            raise RejectedUpload(f"{name} is protected by a password. Zip it without one.")
        # zipfile bounds the memory that it takes for these two methods only.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RejectedUpload(f"{name} is compressed in an unusual way. {ZIP_AGAIN}")
        with _reading(name), archive.open(info) as file:
            return file.read(info.file_size + 1)

    for info in archive.infolist():
        allowance.take_entries(1)
        path, mode = _zip_name(info), info.external_attr >> 16
        if not (path.endswith(("/", "\\")) or (stat.S_ISDIR(mode) and not info.file_size)):
            yield Entry(path, info.file_size, None if stat.S_ISLNK(mode) else partial(read, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so, which zipfile then reads as cp437."""
    if info.flag_bits & _ZIP_UTF8:
        return info.filename
    try:
        return info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _compressed_entries(name: str, content: bytes, allowance: Allowance) -> Iterator[Entry]:
    opener = next(opener for start, opener in _COMPRESSIONS.items() if content.startswith(start))
    with opener(BytesIO(content)) as stream:
        plain: bytes = stream.read(allowance.inflated_bytes_left + 1)
    allowance.take_inflated(len(plain), name)
    if _is_tar(plain):
        yield from _tar_entries(name, plain, allowance)
    else:
        single = re.sub(r"\.\w+$", "", printable(name).rpartition("/")[2])
        yield Entry(single, len(plain), lambda: plain)


def _is_tar(content: bytes) -> bool:
    """By the first header's checksum, since the oldest format has no mark."""
    try:
        tarfile.TarInfo.frombuf(content[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _tar_entries(name: str, content: bytes, allowance: Allowance) -> Iterator[Entry]:
    # Left open, as entries are read after they are listed. It holds nothing but memory.
    archive = tarfile.TarFile(
        fileobj=BytesIO(content),
        tarinfo=bounded_headers(content, allowance),
        encoding="utf-8",
        errors="replace",
    )

    def read(member: tarfile.TarInfo) -> bytes:
        with _reading(name):
            file = archive.extractfile(member)
            return file.read(member.size) if file else b""

    for member in archive:
        allowance.take_entries(1)
        if member.size < 0:
            raise tarfile.ReadError("negative size")
        if not member.isdir():
            reader = partial(read, member) if member.isfile() else None
            yield Entry(member.name, member.size, reader)
    # tarfile takes a damaged or missing header for the end of the archive.
    if not content.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
        raise tarfile.ReadError("no end mark")
