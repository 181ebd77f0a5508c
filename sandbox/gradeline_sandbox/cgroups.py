"""Control groups, version 1 or 2: the kernel's own limits and counters for a process tree."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gradeline_sdk import Limits

from .layout import MB

ROOT = Path("/sys/fs/cgroup")
PREFIX = "gradeline-"
LEAF = "gradeline.main"
"""Version 2 lets a group have processes or limited children, so the server moves in here."""


@dataclass(frozen=True)
class Cgroup:
    """One group. In version 2 the three folders are the same."""

    memory: Path
    pids: Path
    cpu: Path

    @classmethod
    def of(cls, pid: int) -> "Cgroup":
        """The group that a process is in."""
        paths: dict[str, Path] = {}
        for row in Path(f"/proc/{pid}/cgroup").read_text().splitlines():
            _, controllers, path = row.split(":", 2)
            paths |= {name: ROOT / name / path.lstrip("/") for name in controllers.split(",")}
        return cls(*(paths.get(name) or paths[""] for name in ("memory", "pids", "cpuacct")))

    @property
    def unified(self) -> bool:
        return self.memory == self.cpu

    @property
    def folders(self) -> set[Path]:
        return {self.memory, self.pids, self.cpu}

    @property
    def entrances(self) -> list[Path]:
        """A process joins by writing 0 to each. `tasks` spares it a wait for a global lock."""
        return [folder / ("cgroup.procs" if self.unified else "tasks") for folder in self.folders]

    def child(self) -> "Cgroup":
        name = f"{PREFIX}{os.getpid()}-{os.urandom(6).hex()}"
        return Cgroup(self.memory / name, self.pids / name, self.cpu / name)

    def create(self, limits: Limits) -> None:
        for folder in self.folders:
            folder.mkdir()
        size = str(limits.memory_mb * MB)
        _set(self.pids / "pids.max", str(limits.processes))
        _set(self.memory / ("memory.max" if self.unified else "memory.limit_in_bytes"), size)
        name, swap = ("swap.max", "0") if self.unified else ("memsw.limit_in_bytes", size)
        if (path := self.memory / f"memory.{name}").exists():
            _set(path, swap)

    def remove(self) -> None:
        """Waits a while for dying processes. A group that stays is swept at a later start."""
        deadline = time.monotonic() + 5
        for folder in self.folders:
            while folder.exists() and not _removed(folder) and time.monotonic() < deadline:
                time.sleep(0.005)

    def cpu_seconds(self) -> float:
        if self.unified:
            return _counter(self.cpu, "cpu.stat", b"usage_usec") / 1e6
        return int(read_small(f"{self.cpu}/cpuacct.usage") or 0) / 1e9

    def memory_kills(self) -> int:
        name = "memory.events" if self.unified else "memory.oom_control"
        return _counter(self.memory, name, b"oom_kill")

    def refused_forks(self) -> int:
        return _counter(self.pids, "pids.events", b"max")


def writable_parent() -> Cgroup | None:
    """A group in which this process can make limited ones, cleared of dead workers' groups."""
    try:
        parent = Cgroup.of(os.getpid())
        if parent.unified:
            folder = _unified_parent(parent.memory)
            parent = Cgroup(folder, folder, folder)
        trial = parent.child()
        try:
            trial.create(Limits())
        finally:
            trial.remove()
    except (OSError, KeyError):
        return None
    for folder in parent.folders:
        for group in folder.glob(f"{PREFIX}[0-9]*-*"):
            if not Path("/proc", group.name.split("-")[1]).exists():
                _removed(group)
    return parent


def _unified_parent(own: Path) -> Path:
    if own.name == LEAF:
        own = own.parent
    elif {"user.delegate", "trusted.delegate"} & set(os.listxattr(own)):
        (own / LEAF).mkdir(exist_ok=True)
        for pid in (own / "cgroup.procs").read_text().split():
            with suppress(ProcessLookupError):
                _set(own / LEAF / "cgroup.procs", pid)
    else:
        own = ROOT
    _set(own / "cgroup.subtree_control", "+memory +pids")
    return own


def _set(file: Path, value: str) -> None:
    """Never creates the file: a missing one means that the limit wouldn't hold."""
    with file.open("r+b", buffering=0) as setting:
        setting.write(value.encode())


def _removed(folder: Path) -> bool:
    try:
        folder.rmdir()
    except OSError:
        return False
    return True


def _counter(folder: Path, file: str, name: bytes) -> int:
    words = read_small(f"{folder}/{file}").split()
    return int(words[words.index(name) + 1]) if name in words else 0


def read_small(path: str, folder: int | None = None) -> bytes:
    """One of the kernel's files, or nothing if what it describes has gone."""
    try:
        fd = os.open(path, os.O_RDONLY, dir_fd=folder)
        try:
            return os.read(fd, 8192)
        finally:
            os.close(fd)
    except OSError:
        return b""
