"""A folder of the cache that is installed once, and counts only when it is complete."""

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from gradeline_sdk import GraderError

from .cache import area, key_of, locked, write_durably
from .errors import tail

Progress: TypeAlias = Callable[[str], None] | None
STAMP = ".installed"


@dataclass(frozen=True)
class Installed:
    path: Path
    stamp: str
    """Differs after each installation, even of the same packages."""


@dataclass(frozen=True)
class Installation:
    """One that is under way."""

    path: Path
    title: str
    lock: int

    def run(self, argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
        """Runs an installer. It shares the lock, so one that outlives us can't race the next."""
        done = subprocess.run(
            argv,
            cwd=self.path,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[self.lock],
            umask=0o022,
        )
        if done.returncode:
            raise GraderError(
                f"Could not install {self.title}. Check the names and versions, the network, "
                f"and the free space in {self.path.parent}.\n{tail(done.stdout)}"
            )


def existing(identity: object) -> Installed | None:
    """The folder for `identity`, if it is complete."""
    stamp = _place(identity) / STAMP
    return Installed(stamp.parent, stamp.read_text()) if stamp.exists() else None


def _place(identity: object) -> Path:
    return area("toolchains") / key_of(identity)[:16]


def once(
    identity: object, title: str, fill: Callable[[Installation], None], progress: Progress
) -> Installed:
    """The folder for `identity`. If it isn't complete, `fill` is given it empty."""
    path = _place(identity)
    stamp = path / STAMP
    if not stamp.exists():
        if progress:
            progress(f"Installing {title} (only this once)")
        with locked(path.name) as lock:
            if not stamp.exists():
                if path.exists():
                    shutil.rmtree(path)
                path.mkdir()
                path.chmod(0o755)
                fill(Installation(path, title, lock))
                os.sync()
                write_durably(stamp, os.urandom(16).hex().encode())
    return Installed(path, stamp.read_text())
