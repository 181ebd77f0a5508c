"""Programs that a compile step found, for later steps that run them."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import Field

from .base import Frozen
from .commands import Command, Toolchain

MEMORY_MB = "{memory_mb}"
"""In a program's commands, this stands for the memory that the tested code may use."""


class Program(Frozen):
    """How to run one program. Another plugin runs it, so each command names its toolchain.

    Its working folder holds the project's provided, own and data files, and then `files`.
    """

    names: tuple[str, ...] = Field(min_length=1)
    """What an assignment may call it, such as its file or its class. Reports show the first."""
    command: Command
    """Starts it afresh. A run's arguments are appended."""
    files: dict[str, bytes] = Field(default_factory=dict)
    executable: tuple[str, ...] = ()
    overhead_mb: int = Field(default=0, ge=0)
    """What its runtime needs beside the tested code's memory."""
    startup_seconds: float = Field(default=0, ge=0)
    """The CPU time that `command` may take to reach the tested code."""
    setup: Command | None = None
    """Work that only a step that runs the program should pay for, such as linking.

    It runs once, with only `files` in its working folder. What it leaves in `out/` replaces them.
    If it fails, the student reads its standard error.
    """
    runner: Command | None = None
    """A warm command, the same for every submission, that does as `command` does, many times.

    For each run, the working folder is filled, and the runner reads `LIMIT,INPUT,WORD,WORD...`.
    It runs the program from fresh state, stops it once it has printed more than LIMIT bytes, ends
    all that it started, and answers `STATUS,OUTPUT,ERRORS`. Then it reads an empty line, empties
    /work, /tmp and /dev/shm, and answers with an empty line. LIMIT and STATUS are decimal, and the
    rest is hexadecimal. A runner that can't keep to this should exit: `command` then takes over.
    """
    runner_repeats: bool = False
    """The runner also takes a LIMIT that starts with `+`: the next order then comes at once, in
    place of the empty line. It exits instead if the run changed anything in the three folders.
    """
    entry: tuple[str, ...] = ()
    """The words that tell the runner what to run. A run's arguments follow them."""


class Programs(Frozen):
    """Every program of a project, the likeliest first."""

    found: tuple[Program, ...] = ()
    compiled: bool = True
    """False if there is none because the code did not compile."""


@cache
def declared_toolchain(plugin: Path) -> Toolchain:
    """The conda and PyPI packages in the `plugin.toml` of a plugin's folder."""
    packages = tomllib.loads((plugin / "plugin.toml").read_text("utf-8-sig")).get("toolchain", {})
    return Toolchain(conda=packages.get("conda", ()), pypi=packages.get("pypi", ()))
