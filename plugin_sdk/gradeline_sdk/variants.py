"""A project with some files replaced, and the way back from its lines to the student's."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from .base import Frozen
from .files import Files
from .host import Project
from .results import Finding, Frame, TestResult


class Origin(Frozen):
    """A line of a file that the student wrote."""

    file: str
    line: int = 1
    indent: int = 0
    """How many columns further right it stands in the variant."""


class Piece(Frozen):
    """Whole lines of a file that is being put together."""

    text: str
    origin: Origin | None = None
    """Where its first line comes from. None if the student may not see it."""


class Variant(Frozen):
    """What to compile and test in a project's place. Each method gives a new one."""

    project: Project
    lines: dict[str, tuple[Origin | None, ...]] = Field(default_factory=dict)
    """For each replaced file, the origin of each line. Other files are the student's, unmoved."""

    def replaced(self, files: Files) -> Self:
        """With whole files added or replaced, none of whose lines the student may see."""
        project = self.project.model_copy(update={"own": {**self.project.own, **files}})
        lines = self.lines | dict.fromkeys(files, ())
        return self.model_copy(update={"project": project, "lines": lines})

    def without(self, paths: Iterable[str]) -> Self:
        dropped = set(paths)
        own = {path: data for path, data in self.project.own.items() if path not in dropped}
        return self.model_copy(update={"project": self.project.model_copy(update={"own": own})})

    def spliced(self, path: str, pieces: Iterable[Piece]) -> Self:
        """With a file added or replaced that is made of pieces, each starting on a new line."""
        texts: list[str] = []
        origins: list[Origin | None] = []
        for piece in pieces:
            rows = piece.text.removesuffix("\n").split("\n") if piece.text else []
            texts += rows
            first = piece.origin
            origins += [
                first and first.model_copy(update={"line": first.line + offset})
                for offset in range(len(rows))
            ]
        content = "".join(f"{row}\n" for row in texts).encode()
        lines = self.lines | {path: tuple(origins)}
        return self.replaced({path: content}).model_copy(update={"lines": lines})

    def origin(self, file: str, line: int) -> Origin | None:
        """Where a line of the variant comes from, or None if the student may not see it."""
        if file not in self.lines:
            return Origin(file=file, line=line)
        return self.lines[file][line - 1] if 0 < line <= len(self.lines[file]) else None

    def finding(self, finding: Finding) -> Finding | None:
        """At the student's own line, or None if it is about a line that they may not see."""
        if finding.file not in self.lines:
            return finding
        if not (origin := self.origin(finding.file, finding.line or 0)):
            return None
        column = finding.column and max(finding.column - origin.indent, 1)
        place = {"file": origin.file, "line": origin.line, "column": column}
        return finding.model_copy(
            update=place | {"source_line": finding.source_line[origin.indent :]}
        )

    def test(self, test: TestResult) -> TestResult:
        """With only the student's own lines in its trace."""
        trace = tuple(
            Frame(file=origin.file, line=origin.line, function=frame.function)
            for frame in test.trace
            if (origin := self.origin(frame.file, frame.line))
        )
        return test.model_copy(update={"trace": trace})
