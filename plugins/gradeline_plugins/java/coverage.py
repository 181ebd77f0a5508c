"""Turns JaCoCo's counters into coverage by file. Code that did not compile is uncovered."""

from collections.abc import Sequence

from gradeline_sdk import Context, Counter, FileCoverage, LineState, SuiteRun
from gradeline_sdk.standard.student_tests import CoverageOptions

from .accessors import accessor_lines
from .build import JavaBuild
from .compiler import Compiler, Counts
from .repair import Cut


class JavaCoverageOptions(CoverageOptions):
    simple_accessors: bool = True
    """Whether a `getX` that only returns a field, and a `setX` that only sets one, count."""


def coverage(
    context: Context, build: JavaBuild, run: SuiteRun, options: JavaCoverageOptions | None = None
) -> list[FileCoverage]:
    code = {name: build.classes[name].code for name in sorted(build.code_classes)}
    by_file: dict[str, list[Counts]] = {path: [] for path in sorted(build.code_files)}
    for name, counts in Compiler(context, build.options.release).analyse(code, run.data).items():
        by_file[build.classes[name].file].append(counts)

    def exempt(path: str) -> set[int]:
        if options is None or options.simple_accessors:
            return set()
        return accessor_lines(code[name] for name in code if build.classes[name].file == path)

    return [
        _file(path, classes, [cut for cut in build.cuts if cut.file == path], exempt(path))
        for path, classes in by_file.items()
    ]


def _file(
    path: str, classes: Sequence[Counts], cuts: Sequence[Cut], exempt: set[int]
) -> FileCoverage:
    gone = exempt | {line for cut in cuts for line in range(cut.first_line, cut.last_line + 1)}
    sums: dict[int, list[int]] = {}
    for number, *counts in (line for it in classes for line in it.lines):
        if number not in gone:
            sums[number] = [a + b for a, b in zip(sums.get(number, [0] * 4), counts, strict=True)]
    lines = {number: _state(*counts) for number, counts in sums.items()}
    lines |= {line: LineState.UNCOVERED for cut in cuts for line in cut.lines}
    if cuts and not lines and not classes:
        lines = {cuts[0].first_line: LineState.UNCOVERED}
    methods = [ran for counts in classes for line, ran in counts.methods if line not in gone]
    return FileCoverage(
        file=path,
        lines=dict(sorted(lines.items())),
        counters={
            "line": Counter(
                covered=sum(state != LineState.UNCOVERED for state in lines.values()),
                total=len(lines),
            ),
            "branch": Counter(
                covered=sum(counts[2] for counts in sums.values()),
                total=sum(counts[3] for counts in sums.values()) + sum(c.branches for c in cuts),
            ),
            "method": Counter(
                covered=sum(methods), total=len(methods) + sum(cut.methods for cut in cuts)
            ),
        },
    )


def _state(ran: int, instructions: int, taken: int, branches: int) -> LineState:
    if not ran:
        return LineState.UNCOVERED
    return LineState.COVERED if (ran, taken) == (instructions, branches) else LineState.PARTLY
