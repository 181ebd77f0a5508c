"""A project with some files replaced, and the way back from its lines to the student's."""

import posixpath
import re
from collections.abc import Iterable
from functools import partial
from typing import Self

from pydantic import Field

from .base import Frozen
from .files import Files
from .host import Project
from .results import Counter, FileCoverage, Finding, Frame, LineState, Outcome, TestResult

WORD = re.compile(r"\w+")
COMPILE_ERROR = " does not compile: "
"""In a test's message, what follows is a compiler's."""
NEAR_LINES = 3
AROUND = {
    "column": None,
    "source_line": "",
    "explanation": "This showed up where the assignment's code meets yours. Check that your code "
    "is complete, and that it has the names and types that the assignment asks for.",
}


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
    written: dict[str, str] = Field(default_factory=dict)
    """The text of each file that pieces come from."""
    secret_words: frozenset[str] = frozenset()
    """What no compiler's message may repeat."""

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

    def concealed(self) -> Self:
        """With the replaced files kept out of the working folder of every run."""
        project = self.project.model_copy(update={"concealed": tuple(self.lines)})
        return self.model_copy(update={"project": project})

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
        rows = self.written.get(origin.file, "").split("\n")[origin.line - 1 : origin.line]
        place = {
            "file": origin.file,
            "line": origin.line,
            "column": finding.column and max(finding.column - origin.indent, 1),
            "source_line": finding.source_line and "".join(rows)[:1000],
        }
        return finding.model_copy(update=place)

    def test(self, test: TestResult) -> TestResult:
        """With only the student's own lines in its trace, its message and its output."""
        trace = tuple(
            Frame(file=origin.file, line=origin.line, function=frame.function)
            for frame in test.trace
            if (origin := self.origin(frame.file, frame.line))
        )
        message, found, complaint = self.text(test.message).partition(COMPILE_ERROR)
        texts = {"message": message + found + self._hushed(complaint)}
        return test.model_copy(update={"trace": trace, "output": self.text(test.output), **texts})

    def coverage(self, file: FileCoverage) -> list[FileCoverage]:
        """Of the student's own lines. Only lines can be told apart, so only they are counted."""
        if file.file not in self.lines:
            return [file]
        by_file: dict[str, dict[int, LineState]] = {}
        for line, state in file.lines.items():
            if origin := self.origin(file.file, line):
                by_file.setdefault(origin.file, {})[origin.line] = state
        return [
            FileCoverage(file=path, lines=lines, counters={"line": _counter(lines)})
            for path, lines in by_file.items()
        ]

    def text(self, text: str) -> str:
        """With each place that a tool names, as in `Main.java:12`, turned into the student's."""
        for path in self.lines:
            name = re.escape(posixpath.basename(path))
            place = rf"(?<![\w/.-])(?:[\w/.-]{{0,200}}/)?{name}(:|\"?, line )(\d{{1,9}})"
            text = re.sub(place, partial(self._place, path), text)
        return text

    def outcome(self, outcome: Outcome) -> Outcome:
        """What a step found in the variant, as the student may read it."""
        findings = filter(None, map(self._reported, outcome.findings))
        return outcome.model_copy(
            update={
                "tests": tuple(map(self.test, outcome.tests)),
                "findings": tuple(dict.fromkeys(findings)),
                "coverage": tuple(it for file in outcome.coverage for it in self.coverage(file)),
            }
        )

    def _place(self, path: str, found: re.Match[str]) -> str:
        if origin := self.origin(path, int(found[2])):
            return f"{origin.file}{found[1]}{origin.line}"
        return "the assignment's code" + found[1].partition(",")[0].strip(":")

    def _hushed(self, message: str) -> str:
        return WORD.sub(lambda word: "…" if word[0] in self.secret_words else word[0], message)

    def _reported(self, finding: Finding) -> Finding | None:
        """An error in the hidden code is the student's doing too, so they must hear of it."""
        if finding.file not in self.lines:
            return finding

        def renumbered(found: re.Match[str]) -> str:
            origin = self.origin(finding.file, int(found[1]))
            return f"line {origin.line}" if origin else "a line of the assignment's code"

        shown = self.finding(finding)
        if shown is None and finding.severity == "error":
            shown = finding.model_copy(update=self._place_before(finding) | AROUND)
        message = re.sub(r"\bline (\d{1,9})", renumbered, finding.message)
        # An explanation that was filled in from the message would repeat its secret.
        if shown and self.secret_words & {*WORD.findall(message)} & {
            *WORD.findall(shown.explanation)
        }:
            shown = shown.model_copy(update={"explanation": self._hushed(shown.explanation)})
        return shown and shown.model_copy(update={"message": self._hushed(message)})

    def _place_before(self, finding: Finding) -> dict[str, object]:
        """An error just after the student's lines is most likely about the last of them."""
        before = self.lines[finding.file][: finding.line or 0]
        near = next(filter(None, reversed(before[-NEAR_LINES:])), None)
        if near:
            return {"file": near.file, "line": near.line}
        last = next(filter(None, reversed(before)), None)
        return {"file": last.file if last else next(iter(self.written), ""), "line": None}


def _counter(lines: dict[int, LineState]) -> Counter:
    return Counter(
        covered=sum(state != LineState.UNCOVERED for state in lines.values()), total=len(lines)
    )
