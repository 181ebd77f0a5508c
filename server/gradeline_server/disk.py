"""Noticing a full disk before it does harm."""

import shutil
from pathlib import Path

from .errors import StorageFull

RESERVED_BYTES = 16 * 2**20
"""Uploads leave this free, so that those already accepted can get their results."""


def require_room(path: Path, size_bytes: int = 0) -> None:
    if shutil.disk_usage(path).free < size_bytes + RESERVED_BYTES:
        raise StorageFull
