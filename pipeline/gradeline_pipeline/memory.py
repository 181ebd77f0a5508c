"""The cache behind `Context.cached`: bounded, private, and shared between processes."""

import hashlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property
from threading import Lock
from typing import Any

from gradeline_sdk import digest

from .plugins.installed import sdk_files

DISK_BYTES = 2**30
RECENT_CHARACTERS = 2**25


@cache
def _sdk_digest() -> str:
    return digest(sdk_files())


class Memory:
    """Text by key. A cache that can't be read or written only costs time."""

    def __init__(self) -> None:
        self._lock = Lock()
        # Steps run in new threads, and each would leave a connection to the disk's cache behind.
        self._clerk = ThreadPoolExecutor(1, "cache")
        self._recent: dict[str, str] = {}
        self._recent_characters = 0

    def recall(self, *key: str) -> str | None:
        name = _name(key)
        if (value := self._recent.get(name)) is None and (value := self.read(*key)) is not None:
            self._keep(name, value)
        return value

    def remember(self, *key: str, value: str) -> None:
        self._keep(_name(key), value)
        self.write(*key, value=value)

    def read(self, *key: str) -> str | None:
        """Like `write`, it goes straight to the disk: for what is seldom wanted twice."""
        with suppress(*self._faults):
            stored = self._clerk.submit(lambda: self._disk.get(_name(key))).result()
            if isinstance(stored, bytes):
                return stored.decode()
        return None

    def write(self, *key: str, value: str) -> None:
        with suppress(*self._faults):
            self._clerk.submit(lambda: self._disk.set(_name(key), value.encode())).result()

    def _keep(self, name: str, value: str) -> None:
        with self._lock:
            if self._recent_characters > RECENT_CHARACTERS:
                self._recent, self._recent_characters = {}, 0
            self._recent[name] = value
            self._recent_characters += len(name) + len(value)

    @property
    def _faults(self) -> tuple[type[Exception], ...]:
        import diskcache

        return (OSError, UnicodeError, sqlite3.Error, diskcache.Timeout)

    @cached_property
    def _disk(self) -> Any:
        import diskcache
        from gradeline_sandbox import cache_dir

        class BytesOnly(diskcache.Disk):  # type: ignore[misc]
            def fetch(self, mode: int, *stored: Any) -> Any:
                return None if mode == diskcache.core.MODE_PICKLE else super().fetch(mode, *stored)

        folder = cache_dir() / "steps"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return diskcache.Cache(folder, timeout=5, disk=BytesOnly, size_limit=DISK_BYTES)


def _name(key: tuple[str, ...]) -> str:
    return hashlib.sha256(ascii((_sdk_digest(), *key)).encode()).hexdigest()
