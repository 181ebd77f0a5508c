"""The options of the script steps."""

from typing import Literal

from gradeline_sdk import (
    TOOLCHAIN,
    Command,
    CoverageOptions,
    Limits,
    Options,
    ReportFormat,
    StyleOptions,
    Toolchain,
    Visibility,
)
from pydantic import Field


class CommandOptions(Options):
    command: str = Field(min_length=1)
    """What bash runs, in the working folder."""
    conda: tuple[str, ...] = ()
    """The conda-forge packages that it needs, such as `guile=3.0.11`."""
    pypi: tuple[str, ...] = ()
    """The PyPI packages that it needs. Name a `python` in `conda` too."""

    def bash(self, script: str, *arguments: str, main: str = "", memory_mb: int = 1024) -> Command:
        # A wheel's programs expect the system to have libraries that only the toolchain has here.
        env = {"LD_LIBRARY_PATH": f"{TOOLCHAIN}/lib"} if self.pypi else {}
        return Command(
            argv=("bash", "-c", script, "command", *arguments),
            env=env | ({"MAIN": f"./{main}"} if main else {}),
            toolchain=Toolchain(conda=self.conda, pypi=self.pypi),
            limits=Limits(memory_mb=memory_mb),
        )


class ScriptOptions(CoverageOptions, StyleOptions, CommandOptions):
    format: ReportFormat | Literal["exit"] = "exit"
    """What the command reports in. With `exit`, it passes if its exit status is 0."""
    report: str | None = Field(default=None, min_length=1)
    """The file that it writes its report to, or a pattern for several. By default, its output."""
    folders: tuple[str, ...] = ()
    """Folders of the assignment whose files join the working folder."""
    attachments: tuple[str, ...] = ()
    """Patterns for files that it writes, to offer as downloads."""
    total_seconds: float = Field(default=30, gt=0, le=600)
    """CPU seconds for the command."""
    memory_mb: int = Field(default=512, ge=32, le=3072)
    """The memory that the command may use."""
    visibility: Visibility = Visibility.VISIBLE
    """What students see of the results."""


class ReferenceOptions(ScriptOptions):
    folders: tuple[str, ...] = ("reference",)
    """Folders of the assignment whose files join the working folder."""
    visibility: Visibility = Visibility.HINTS
    """What students see of the results."""


class ProgramOptions(CommandOptions):
    main: tuple[str, ...] = ()
    """Patterns for the file to start, which the command gets as $MAIN."""
    build: str | None = Field(default=None, min_length=1)
    """A command to run once beforehand. What it writes is there for each run."""
    startup_seconds: float = Field(default=0.5, ge=0, le=60)
    """The CPU time that each run gets for starting, beside the case's own."""
