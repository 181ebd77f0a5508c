"""A sandbox's working folder, seen from outside. Nothing in it is trusted."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from gradeline_sdk import Files, GraderError, matches

from .cell import closing

FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
MAX_DEPTH = 100


def parts(path: str) -> list[str]:
    names = path.split("/")
    if {"", ".", ".."} & set(names) or "\0" in path:
        raise GraderError(f"{path!r} is not a plain relative path.")
    return names


class Workdir:
    def __init__(self, fd: int, user: int, group: int) -> None:
        self._fd = fd
        self._owner = (user, group)

    def put(self, files: Files, executable: Sequence[str]) -> None:
        """Replaces whatever stands in a file's way, except a folder."""
        for path, content in files.items():
            *folders, name = parts(path)
            with self.folder(folders) as parent:
                with suppress(FileNotFoundError):
                    os.unlink(name, dir_fd=parent)
                fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=parent)
                with os.fdopen(fd, "wb") as file:
                    self._hand_over(fd, 0o755 if matches(path, executable) else 0o644)
                    file.write(content)

    def get(self, patterns: Sequence[str], max_bytes: int) -> Files:
        """Sparse files and hard links cost a program nothing, so the total is bounded here."""
        found = {}
        for path, parent, name in _regular_files(self._fd, ""):
            if not matches(path, patterns):
                continue
            with suppress(OSError), ExitStack() as stack:
                # A path descriptor opens nothing, and pins the file while its kind is checked.
                pinned = closing(stack, os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=parent))
                facts = os.fstat(pinned)
                if stat.S_ISREG(facts.st_mode) and facts.st_size <= max_bytes:
                    max_bytes -= facts.st_size
                    with open(f"/proc/self/fd/{pinned}", "rb") as file:  # noqa: PTH123
                        found[path] = file.read(facts.st_size)
        return dict(sorted(found.items()))

    @contextmanager
    def folder(self, names: Sequence[str]) -> Iterator[int]:
        """Opens a folder, making it and its parents if need be."""
        with ExitStack() as stack:
            fd = self._fd
            for name in names:
                try:
                    fd = closing(stack, os.open(name, FOLDER, dir_fd=fd))
                except (FileNotFoundError, NotADirectoryError):
                    with suppress(FileNotFoundError):
                        os.unlink(name, dir_fd=fd)
                    os.mkdir(name, dir_fd=fd)
                    fd = closing(stack, os.open(name, FOLDER, dir_fd=fd))
                    self._hand_over(fd, 0o755)
            yield fd

    def _hand_over(self, fd: int, mode: int) -> None:
        os.fchmod(fd, mode)
        os.fchown(fd, *self._owner)


def _regular_files(folder: int, prefix: str) -> Iterator[tuple[str, int, str]]:
    """Each one's path, open folder and name. What can't be read or named in UTF-8 is left out."""
    with suppress(OSError), ExitStack() as stack:
        for entry in list(os.scandir(folder)):
            if entry.name != entry.name.encode(errors="replace").decode():
                continue
            if entry.is_file(follow_symlinks=False):
                yield prefix + entry.name, folder, entry.name
            elif entry.is_dir(follow_symlinks=False) and prefix.count("/") < MAX_DEPTH:
                with suppress(OSError), stack:
                    child = closing(stack, os.open(entry.name, FOLDER, dir_fd=folder))
                    yield from _regular_files(child, f"{prefix}{entry.name}/")
