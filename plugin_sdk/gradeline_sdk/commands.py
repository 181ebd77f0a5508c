"""Commands, their limits, and the processes that run them in a sandbox."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from pydantic import Field

from .base import Frozen
from .files import Files

WORK = "/work"
"""The working folder: private, writable and empty at the start."""
TOOLCHAIN = "/toolchain"
"""The toolchain's conda prefix, read-only. Its `bin` is on the PATH."""
JARS = "/jars"
"""The toolchain's Maven artifacts with their dependencies, as ARTIFACT[-CLASSIFIER].jar."""
SYSTEM = "/system"
"""The shell, coreutils and C library, read-only, for a command that has its own `/usr`."""
NETWORK = "/mnt/network"
"""In a build with `own_folders`: the socket `proxy` of an HTTP proxy, and `authorities.pem`."""
RESERVED_FOLDERS = frozenset(
    (WORK, TOOLCHAIN, JARS, SYSTEM, "/mnt", "/tmp", "/proc", "/dev", "/sys", "/run")
) | {"/bin", "/sbin", "/lib", "/lib64"}
"""What no command can have in `own_folders`."""


class Toolchain(Frozen):
    """Pinned packages, installed on first use. Every sandbox also has `/bin/sh` and coreutils."""

    conda: tuple[str, ...] = ()
    """Match specs for conda-forge, such as `openjdk=25.0.2`."""
    pypi: tuple[str, ...] = ()
    """Requirements, installed from wheels into the conda prefix's Python."""
    maven: tuple[str, ...] = ()
    """Coordinates, as `group:artifact:version[:classifier]`."""
    wheelhouse: bool = False
    """Keeps the wheels in the prefix's `wheelhouse/`. A requirement that has no wheel is not
    installed, and its source archive is put there, for pip to build in a sandbox."""


class Folder(Frozen):
    """Immutable files in the grader's cache, which a command can mount."""

    digest: str = Field(pattern=r"^[0-9a-f]{64}$")


class Limits(Frozen):
    """What the whole process tree may hold at any moment."""

    memory_mb: int = Field(default=512, gt=0)
    processes: int = Field(default=128, gt=0)
    """Threads count too."""
    disk_mb: int = Field(default=64, gt=0)
    """What it may write, beyond the files that it was given."""


class Budget(Frozen):
    """What a process may use from one moment on."""

    cpu_seconds: float = Field(default=10, gt=0)
    wall_seconds: float | None = Field(default=None, gt=0)
    output_mb: float = Field(default=8, gt=0)
    """Standard output and standard error together."""

    @property
    def wall_limit(self) -> float:
        """Generous unless set, so that a busy machine changes no verdict."""
        return self.wall_seconds or 5 + 5 * self.cpu_seconds


class Limit(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    PROCESSES = "processes"
    DISK = "disk"
    OUTPUT = "output"


class Command(Frozen):
    argv: tuple[str, ...]
    env: dict[str, str] = Field(default_factory=dict)
    """Added to PATH, HOME, TMPDIR, LC_ALL=C.UTF-8 and TZ=UTC."""
    mounts: dict[str, Folder] = Field(default_factory=dict)
    """By name. Each appears read-only at /mnt/NAME."""
    limits: Limits = Limits()
    toolchain: Toolchain | None = None
    """None takes the one in the plugin's `plugin.toml`."""
    own_folders: tuple[str, ...] = Field(default=(), max_length=32)
    """Top-level folders that start empty and writable, as `/usr` and `/etc` then also do. The
    command seems to be root, with none of root's powers. An `Image` is the way to use this."""


class Ending(Frozen):
    """How a process ended."""

    exit_code: int
    """128 + N after signal N."""
    limit: Limit | None = None
    """The limit that it ran into, if any."""
    stderr: bytes = b""


class Completed(Ending):
    stdout: bytes = b""
    cpu_seconds: float = 0
    files: dict[str, bytes] = Field(default_factory=dict)
    """What was asked for from the working folder."""


class Process(Protocol):
    """A command that is running in a sandbox of its own. One thread uses it at a time."""

    def put(self, files: Files, executable: Sequence[str] = ()) -> None:
        """Writes files into the working folder. Those that match `executable` can be run."""

    def get(self, patterns: Sequence[str]) -> Files:
        """Reads the matching regular files from the working folder, also after the end."""

    def send(self, data: bytes) -> None:
        """Queues bytes for standard input. Never blocks, and never fails on an ended process."""

    def close_input(self) -> None:
        """Ends standard input, after what is queued."""

    def allow(self, budget: Budget) -> None:
        """Replaces the budget. The new one counts from now. The first is `Budget()`."""

    def read_line(self) -> bytes | Limit | Ending:
        """Waits for a line of standard output, and returns it with its line end, if any.

        Returns a Limit once the budget is spent and the lines before that have been read. The
        process then still runs: allow it more, or close it. Returns an Ending, from then on,
        once it has ended.
        """

    def used(self, limit: Limit) -> bool:
        """Whether it ran into its memory, process or disk limit since the last `allow`."""

    def cpu_seconds(self) -> float:
        """The CPU time of the whole tree since its start, read from outside."""

    def close(self) -> None:
        """Ends the whole tree and discards the working folder. Safe to call twice."""
