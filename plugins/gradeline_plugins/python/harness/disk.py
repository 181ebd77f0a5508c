"""Puts the writable folders back as they were."""

import os
import shutil
from pathlib import Path

ROOTS = (Path("/work"), Path("/tmp"), Path("/dev/shm"))
STAMP_SECONDS = 1_000_000_000
"""Every kept file and folder is given this time, so that any change to it shows."""


class Disk:
    def __init__(self) -> None:
        paths = sorted(path for root in ROOTS for path in root.rglob("*"))
        self._kept = {path: None if path.is_dir() else path.read_bytes() for path in paths}
        self._names = {root: set(os.listdir(root)) for root in ROOTS}  # noqa: PTH208
        self._stamp()

    def is_untouched(self) -> bool:
        try:
            return all(
                set(os.listdir(root)) == names  # noqa: PTH208
                for root, names in self._names.items()
            ) and all(path.stat().st_mtime == STAMP_SECONDS for path in self._kept)
        except OSError:
            return False

    def restore(self) -> bool:
        """Tells whether it could."""
        try:
            if not self.is_untouched():
                self._rewrite()
        except OSError:
            return False
        return all(os.access(root, os.R_OK | os.W_OK | os.X_OK) for root in ROOTS)

    def _rewrite(self) -> None:
        for path in (path for root in ROOTS for path in root.iterdir()):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        for path, content in self._kept.items():
            if content is None:
                path.mkdir()
            else:
                path.write_bytes(content)
        self._stamp()

    def _stamp(self) -> None:
        for path in self._kept:
            os.utime(path, (STAMP_SECONDS, STAMP_SECONDS))
