"""A class's submissions as one zip, written while it is sent."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

MAX_NAME_BYTES = 200
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_FILE_MODE = 0o100644 << 16


def safe_name(name: str) -> str:
    """One part of a path, which Windows, macOS and Linux all accept and keep as it is."""
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", name))
    name = "".join(each if each.isprintable() else "_" for each in name)
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip().rstrip(". ")
    return f"_{name}" if not name or _DEVICE.match(name) or name.startswith("-") else name


class Names:
    """Hands out paths that stay distinct on a disk that ignores letter case."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, object], str] = {}
        self._taken: set[str] = set()

    def child(self, parent: str, name: str, identity: object) -> str:
        """The same identity under the same parent gets the same path again."""
        if (parent, identity) not in self._given:
            safe = PurePosixPath(safe_name(name))
            path, copies = f"{parent}/{safe}", 1
            while path.casefold() in self._taken:
                copies += 1
                path = f"{parent}/{safe.stem} ({copies}){safe.suffix}"
            self._taken.add(path.casefold())
            self._given[parent, identity] = path
        return self._given[parent, identity]

    def file(self, parent: str, path: str) -> str:
        *folders, name = path.split("/")
        for folder in folders:
            parent = self.child(parent, folder, f"{folder}/")
        return self.child(parent, name, name)


class _Pipe(io.RawIOBase):
    """It can't seek, so zipfile never goes back to what has been sent."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def drained(self) -> bytes:
        data, self.chunks = b"".join(self.chunks), []
        return data


def streamed_zip(entries: Iterable[tuple[str, datetime, bytes]]) -> Iterator[bytes]:
    """Each entry is a path, the time on its file, and its content. One is in memory at a time."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, clock, content in entries:
            info = zipfile.ZipInfo(path, clock.timetuple()[:6])
            info.external_attr = _FILE_MODE
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield pipe.drained()
    yield pipe.drained()
