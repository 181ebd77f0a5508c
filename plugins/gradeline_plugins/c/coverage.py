"""Turns gcov's counters into coverage by file. Code that gcov never saw is uncovered."""

import re
from collections.abc import Iterable, Iterator

from gradeline_sdk import Context, Counter, FileCoverage, LineState, SuiteOptions, SuiteRun

from . import gcov
from .build import NativeBuild, compile_project
from .student import student_tests
from .text import Item, Text, read
from .tree import UNITS, has_suffix

_RUNS = re.compile(r";|\b(?:if|for|while|switch)\b")
_CHOICE = re.compile(r"\b(?:if|for|while|case)\b|&&|\|\||\?")
_NOT_AT_RUN_TIME = re.compile(r"\bconst(?:expr|eval)\b")


def coverage(context: Context, build: NativeBuild, run: SuiteRun) -> list[FileCoverage]:
    if build.settings != build.settings.plain:
        build = compile_project(context, context.project, build.settings.plain)
        if run.data:
            run = student_tests(context, build, SuiteOptions.model_validate_json(run.data[0]))
    counts = gcov.count(context, build.settings.toolchain, build.notes, run.data[1:])
    files = (
        file_coverage(
            path, read(text), counts.get(path, gcov.Counts()), path not in build.uncompiled
        )
        for path, text in build.measured.items()
    )
    return [file for file in files if file.lines]


def file_coverage(path: str, text: Text, counts: gcov.Counts, compiled: bool) -> FileCoverage:
    """No test can call `main`, and a brace alone on its line only runs destructors."""
    _add_unseen(text, counts, compiled)
    source = text.code.split("\n")
    if not compiled and not text.functions and has_suffix(path, UNITS):
        counts.lines.update(dict.fromkeys(range(1, len(source) + 1), 0))
    in_main = {line for item in text.mains for line in text.lines_of(item)}
    lines = {
        line: ran > 0
        for line, ran in sorted(counts.lines.items())
        if line not in in_main and "".join(source[line - 1 : line]).strip(" \t{};")
    }
    branches = {key: ran > 0 for key, ran in counts.branches.items() if key[0] in lines}
    partly = {line for (line, _), taken in branches.items() if not taken}
    methods = (ran > 0 for (line, _), ran in counts.functions.items() if line in lines)
    return FileCoverage(
        file=path,
        lines={
            line: (LineState.PARTLY if line in partly else LineState.COVERED)
            if ran
            else LineState.UNCOVERED
            for line, ran in lines.items()
        },
        counters={
            "line": _counter(lines.values()),
            "branch": _counter(branches.values()),
            "method": _counter(methods),
        },
    )


def _counter(ran: Iterable[bool]) -> Counter:
    each = list(ran)
    return Counter(covered=sum(each), total=len(each))


def _add_unseen(text: Text, counts: gcov.Counts, compiled: bool) -> None:
    """gcc makes no code for a template or an inline function that nothing uses."""
    source = text.code.split("\n")
    for function in _surely_compiled(text) if compiled else text.functions:
        span = text.lines_of(function)
        if not any(line in counts.lines for line in span):
            counts.functions[span[0], 0] = 0
            for line in span:
                if line == span[0] or _RUNS.search(source[line - 1]):
                    counts.lines[line] = 0
                for place in range(2 * len(_CHOICE.findall(source[line - 1]))):
                    counts.branches[line, place] = 0


def _surely_compiled(text: Text) -> Iterator[Item]:
    """The functions that no #if, other than an include guard, may have left out."""
    opened: list[int | None] = []
    doubtful: list[range] = []
    for number, directive in enumerate(text.directives):
        if directive[1].startswith("if"):
            following = text.directives[number + 1 : number + 2]
            is_guard = any(
                it[1] == "define" and it[0].split()[-1] in directive[0] for it in following
            )
            opened.append(None if is_guard else directive.start())
        elif directive[1] == "endif" and opened and (start := opened.pop()) is not None:
            doubtful.append(range(start, directive.end()))
    for function in text.functions:
        if not _NOT_AT_RUN_TIME.search(function.head) and not any(
            function.start in it for it in doubtful
        ):
            yield function
