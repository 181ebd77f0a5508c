"""Frees the cache of stored folders and builds that nothing uses any more.

Each use of a folder sets its change time, and whoever is using it holds a shared lock on it.
"""

import fcntl
import os
import shutil
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from .cache import FIXED_MTIME, area
from .layout import MB

KEPT_SECONDS = 14 * 24 * 3600
MAX_BYTES = 2048 * MB
"""Beyond this, the folders that were used longest ago go early."""
SAFE_SECONDS = 3600
"""A step may be about to mount a folder that it was given this recently."""
INTERVAL_SECONDS = 600


def hold(place: Path, stack: ExitStack) -> bool:
    """Notes a use, and keeps the folder until the stack closes. False if it isn't there."""
    try:
        _lock(place, fcntl.LOCK_SH, stack)
        os.utime(place, (FIXED_MTIME, FIXED_MTIME))
    except FileNotFoundError:
        return False
    return True


def prune_if_due() -> None:
    stamp = area("locks") / "pruned"
    if not stamp.exists() or time.time() - stamp.stat().st_mtime >= INTERVAL_SECONDS:
        stamp.touch()
        # Another worker may be pruning too, and a cache that stays large harms no grade.
        with suppress(OSError):
            _prune()


def _prune() -> None:
    folders, total_bytes = area("folders"), 0
    for place in sorted(folders.iterdir(), key=_idle_seconds):
        total_bytes += sum(entry.lstat().st_size for entry in place.rglob("*"))
        _remove_if_idle(place, KEPT_SECONDS if total_bytes <= MAX_BYTES else SAFE_SECONDS)
    for record in area("builds").iterdir():
        if not (folders / record.read_text()).exists():
            record.unlink()


def _remove_if_idle(place: Path, seconds: float) -> None:
    with suppress(BlockingIOError), ExitStack() as stack:
        if _idle_seconds(place) > seconds:
            _lock(place, fcntl.LOCK_EX | fcntl.LOCK_NB, stack)
            if _idle_seconds(place) > seconds:
                # Renamed first, so that a crash leaves no half of a folder under its name.
                shutil.rmtree(place.rename(place.with_name(f"pruned-{os.urandom(8).hex()}")))


def _idle_seconds(place: Path) -> float:
    return time.time() - place.stat().st_ctime


def _lock(place: Path, kind: int, stack: ExitStack) -> None:
    fd = os.open(place, os.O_RDONLY)
    stack.callback(os.close, fd)
    fcntl.flock(fd, kind)
