"""The options of `io.tests`, and those that it shares with the other steps."""

from typing import Annotated, Literal

from gradeline_sdk import Comparer, Options, SuiteOptions, Visibility
from pydantic import Field

ExitStatus = Annotated[int, Field(ge=0, le=255)] | Literal["any"]


class CaseOptions(Options):
    """What a case sets for itself. The rest comes from its files and from the step."""

    input: str | None = None
    """Its standard input, in place of NAME.in."""
    arguments: tuple[str, ...] | None = None
    """Its command line, in place of NAME.args."""
    output: str | None = None
    """What it should print, in place of NAME.out."""
    exit_status: ExitStatus | None = None
    weight: float | None = Field(default=None, ge=0)
    hint: str | None = None
    """What a student reads when it fails. By default, its name."""
    visibility: Visibility | None = None
    compare: Comparer | None = None
    tolerance: float | None = Field(default=None, ge=0)
    relative_tolerance: float | None = Field(default=None, ge=0)
    output_files: tuple[str, ...] | None = None
    binary: bool | None = None


class RunOptions(SuiteOptions):
    """How a program is run and judged."""

    program: str | None = None
    """The file or class to run, if the assignment has several programs."""
    visibility: Visibility = Visibility.HINTS
    """What students see of the results."""
    compare: Comparer = Comparer.LINES
    """How output is compared. `lines` ignores CRLF, trailing spaces and trailing blank lines."""
    tolerance: float = Field(default=1e-6, ge=0)
    """With `numbers`, how far a number may be from the expected one."""
    relative_tolerance: float = Field(default=0, ge=0)
    """With `numbers`, the same as a share of the expected one. The wider of the two holds."""
    checker: str | None = Field(default=None, min_length=1)
    """A command that judges each case instead, and prints `pass` or `fail` and a message."""
    checker_packages: tuple[str, ...] = ("python=3.14.8",)
    """The conda-forge packages that the checker needs."""
    exit_status: ExitStatus = 0
    """The status that the program should end with. A crash fails the case even with `any`."""


class IoOptions(RunOptions):
    tests: str = "reference"
    """The assignment's folder that holds the cases."""
    expected: Literal["files", "model"] = "files"
    """With `model`, the model solution supplies whatever expected output a case lacks."""
    output_files: tuple[str, ...] = ()
    """Files that the program should write, for the model to supply or the checker to judge."""
    binary: bool = False
    """Uses the cases' files byte for byte, instead of as UTF-8 text with LF line ends."""
    stop_at_first_failure: bool = False
    """Fails the remaining cases without running them."""
    cases: dict[str, CaseOptions] = Field(default_factory=dict)
    """Settings for single cases, by name or by a pattern such as `sample*`."""
