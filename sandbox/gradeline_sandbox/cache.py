"""The cache folder, and entries in it that are made once however many processes ask."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

FIXED_MTIME = 1_700_000_000
"""For files that tools recognise by their time, as a JVM does the jars of an AOT cache."""


def cache_dir() -> Path:
    """Where toolchains and built files are kept. GRADELINE_CACHE overrides it."""
    return Path(os.environ.get("GRADELINE_CACHE") or user_cache_path("gradeline")).absolute()


def area(name: str) -> Path:
    """A part of the cache. Only its owner may enter, since it holds instructors' files."""
    path = cache_dir() / name
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@contextmanager
def locked(name: str) -> Iterator[int]:
    """Excludes other threads and processes. A child that inherits the descriptor does too."""
    with (area("locks") / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock.fileno()


def write_durably(path: Path, content: bytes) -> None:
    """After a crash or a power cut, the file is whole or absent."""
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
