"""What a sandbox uses, measured from outside: by its cgroup if it has one, else through /proc."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gradeline_sdk import Limit

from .cell import Cell
from .cgroups import read_small
from .layout import MB, SUPERVISORS

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
BYTES_PER_FILE = 1024
"""What the kernel needs for a file, even an empty one."""
HELD = (Limit.DISK, Limit.MEMORY, Limit.PROCESSES)
"""In the order of blame: files are kept in memory, so a full disk can exhaust that too."""


class Task(NamedTuple):
    pid: str
    state: bytes
    ticks: int
    """Its own CPU time, and that of the children that it waited for."""
    threads: int


class Meter:
    """Safe to use from the watchdog and the process's own thread at once."""

    def __init__(self, cell: Cell) -> None:
        self._limits = cell.plan.command.limits
        self._cgroup = cell.cgroup
        self._proc = cell.open("/proc")
        self._disks = [cell.open(folder) for folder in cell.plan.writable_bytes]
        self._lock = threading.RLock()
        self._cpu_seconds = 0.0
        self._ticks = 0
        self._hits: set[Limit] = set()
        self._before = dict.fromkeys(HELD, 0)
        self.given_bytes = self._disk_bytes()

    def reset(self) -> None:
        """Forgets the limits that it has run into."""
        with self._lock:
            self._hits.clear()
            self._before = {limit: self._level(limit) for limit in HELD}

    def hit(self, limit: Limit) -> bool:
        with self._lock:
            if limit in HELD and limit not in self._hits and self._exceeds(limit):
                self._hits.add(limit)
            return limit in self._hits

    def first_hit(self) -> Limit | None:
        return next(filter(self.hit, HELD), None)

    @contextmanager
    def giving(self, at_most_bytes: int) -> Iterator[None]:
        """What is added to the folders meanwhile isn't the command's doing."""
        with self._lock:
            before = self._disk_bytes()
            yield
            self.given_bytes += min(self._disk_bytes() - before, at_most_bytes)

    def written_bytes(self) -> int:
        return self._disk_bytes() - self.given_bytes

    def cpu_seconds(self) -> float:
        with self._lock:
            if self._cgroup:
                self._cpu_seconds = max(self._cpu_seconds, self._cgroup.cpu_seconds())
                return self._cpu_seconds
            # The sum falls when a child that nobody waits for ends; its time stays counted. It
            # also seems to fall when a child is reaped in mid-count, hence the second look.
            if (ticks := self._sum_ticks()) < self._ticks:
                ticks = max(ticks, self._sum_ticks())
            self._cpu_seconds += max(0, ticks - self._ticks) / TICKS_PER_SECOND
            self._ticks = ticks
            return self._cpu_seconds

    def holds_more_than(self, memory_bytes: float) -> bool:
        """Forked processes share pages. Counting those once is slow, so it is the last resort."""
        resident = {pid: self._kilobytes(f"{pid}/status", b"Rss") for pid in self._pids()}
        room_kb = (memory_bytes - max(0, self.written_bytes())) / 1024
        if sum(resident.values()) <= room_kb:
            return False
        shares = (
            self._kilobytes(f"{pid}/smaps_rollup", b"Pss_")
            or self._kilobytes(f"{pid}/status", b"Rss")
            for pid in resident
        )
        return sum(shares) > room_kb

    def tasks(self) -> list[Task]:
        found = []
        for pid in self._pids():
            if fields := read_small(f"{pid}/stat", self._proc).rpartition(b")")[2].split():
                found.append(Task(pid, fields[0], sum(map(int, fields[11:15])), int(fields[17])))
        return found

    def runs_command(self) -> bool:
        return sum(task.state not in b"ZX" for task in self.tasks()) > SUPERVISORS

    def _exceeds(self, limit: Limit) -> bool:
        if limit is Limit.DISK:
            return self._level(limit) > max(self._before[limit], self._limits.disk_mb * MB)
        if self._cgroup:
            return self._level(limit) > self._before[limit]
        if limit is Limit.MEMORY:
            return self.holds_more_than(self._limits.memory_mb * MB)
        return sum(task.threads for task in self.tasks()) > self._limits.processes + SUPERVISORS

    def _level(self, limit: Limit) -> int:
        """A figure that rises when the command runs into the limit."""
        if limit is Limit.DISK:
            return self.written_bytes()
        if not self._cgroup:
            return 0
        if limit is Limit.MEMORY:
            return self._cgroup.memory_kills()
        return self._cgroup.refused_forks()

    def _disk_bytes(self) -> int:
        return sum(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize
            + (disk.f_files - disk.f_ffree) * BYTES_PER_FILE
            for disk in map(os.fstatvfs, self._disks)
        )

    def _sum_ticks(self) -> int:
        return sum(task.ticks for task in self.tasks())

    def _pids(self) -> list[str]:
        with self._lock:
            return [name for name in os.listdir(self._proc) if name.isdigit()]  # noqa: PTH208

    def _kilobytes(self, file: str, prefix: bytes) -> int:
        pattern = rb"\n%b(?:Anon|Shmem):\s*(\d+)" % prefix
        return sum(map(int, re.findall(pattern, read_small(file, self._proc))))
