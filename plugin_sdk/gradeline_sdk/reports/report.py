"""What any report holds."""

from collections.abc import Collection
from urllib.parse import unquote

from ..base import Frozen
from ..commands import WORK
from ..results import FileCoverage, Finding, Share, TestResult


class UnreadableReport(Exception):
    """A report is not in its format. The message says where."""


class ToolReport(Frozen):
    """Paths are as the tool wrote them."""

    fraction: Share | None = None
    summary: str = ""
    tests: tuple[TestResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    coverage: tuple[FileCoverage, ...] = ()


def reported_file(path: str, files: Collection[str]) -> str | None:
    """The file in the working folder that a tool means by a path or a `file:` address."""
    for spelling in (path, unquote(path)):
        relative = spelling.removeprefix("file:").lstrip("/").removeprefix(f"{WORK[1:]}/")
        for candidate in (spelling, relative.removeprefix("./")):
            if candidate in files:
                return candidate
    return None
