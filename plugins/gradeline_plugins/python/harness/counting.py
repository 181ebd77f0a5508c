"""Turns what the tracer saw into coverage.py's counters, whatever pragmas the code has."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from coverage.config import DEFAULT_PARTIAL_ALWAYS
from coverage.misc import join_regex
from coverage.parser import PythonParser
from coverage.python import PythonFileReporter
from coverage.results import analysis_from_file_reporter

from . import outline
from .compiling import Source

Arc = tuple[int, int]
EXCLUDED = "the lines that _excluded gives"
LINE_BITS = 28


class _Parser(PythonParser):
    """Finds exclusions in the syntax tree, as a pattern could be made to fit inside a string."""

    def __init__(self, source: Source) -> None:
        super().__init__(text=source.text + "\n", exclude=EXCLUDED)
        self._chosen = set(_excluded(source))
        self.parse_source()

    def lines_matching(self, regex: str) -> set[int]:
        return set(self._chosen) if regex == EXCLUDED else super().lines_matching(regex)


class _Reporter(PythonFileReporter):
    def __init__(self, source: Source) -> None:
        self.filename, self._source, self._parsed = source.path, source.text, _Parser(source)

    @property
    def parser(self) -> PythonParser:
        return self._parsed

    def no_branch_lines(self) -> set[int]:
        return self.parser.lines_matching(join_regex(DEFAULT_PARTIAL_ALWAYS))


class _Data:
    """As much of coverage.py's database as its analysis reads."""

    def __init__(self, arcs: set[Arc]) -> None:
        self._arcs = arcs

    def has_arcs(self) -> bool:
        return True

    def arcs(self, _: str) -> set[Arc]:
        return self._arcs

    def lines(self, _: str) -> set[int]:
        return {line for arc in self._arcs for line in arc if line > 0}


def count(sources: dict[str, str], traces: list[str]) -> object:
    arcs: dict[str, set[Arc]] = {path: set() for path in sources}
    for trace in traces:
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            for path, packed in json.loads(trace).items():
                arcs[path].update(map(_unpacked, packed))
    read = [Source(path, text) for path, text in sources.items()]
    return {"files": [_unparsed(it) if it.problem else _counted(it, arcs[it.path]) for it in read]}


def _unpacked(packed: int) -> Arc:
    """The tracer packs two line numbers, and then their two signs."""
    rest, start = divmod(packed, 1 << LINE_BITS)
    signs, end = divmod(rest, 1 << LINE_BITS)
    return -start if signs & 1 else start, -end if signs & 2 else end


def _excluded(source: Source) -> Iterator[int]:
    """The main block, tests, and what coverage.py itself leaves out because it never runs."""
    yield from (node.lineno for node in source.test_definitions)
    nodes = list(ast.walk(source.tree))
    stored = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    if "__name__" not in stored:
        yield from (node.lineno for node in source.tree.body if outline.is_main_block(node))
    for node in nodes:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            if all(isinstance(it, ast.Import | ast.ImportFrom) for it in node.body):
                yield node.lineno
        elif isinstance(node, outline.Definition) and len(node.body) <= 2:
            body = node.body[ast.get_docstring(node) is not None :]
            if [ast.unparse(it) for it in body if isinstance(it, ast.Expr)] == ["..."] * len(body):
                yield from (it.lineno for it in body)


def _counted(source: Source, arcs: set[Arc]) -> object:
    reporter = _Reporter(source)
    analysis = analysis_from_file_reporter(cast(Any, _Data(arcs)), 0, reporter, source.path)
    ran, numbers = analysis.executed, analysis.numbers
    lines = dict.fromkeys(sorted(analysis.statements), "uncovered") | dict.fromkeys(ran, "covered")
    lines |= dict.fromkeys(ran & analysis.missing_branch_arcs().keys(), "partly")
    regions = (it for it in reporter.code_regions() if it.kind == "function")
    functions = [it.lines for it in regions if it.lines & analysis.statements]
    return _file(
        source,
        lines,
        line=(numbers.n_executed, numbers.n_statements),
        branch=(numbers.n_executed_branches, numbers.n_branches),
        method=(sum(bool(function & ran) for function in functions), len(functions)),
    )


def _unparsed(source: Source) -> object:
    """An estimate from the text alone, so that breaking a file gains nothing."""
    rows = enumerate(map(str.strip, source.text.split("\n")), 1)
    code = {number: row for number, row in rows if row and not row.startswith("#")}

    def starting(keywords: str) -> int:
        return sum(bool(re.match(rf"(async )?({keywords})\b", row)) for row in code.values())

    return _file(
        source,
        dict.fromkeys(code, "uncovered"),
        line=(0, len(code)),
        branch=(0, 2 * starting("if|elif|for|while|case")),
        method=(0, starting("def")),
    )


def _file(source: Source, lines: dict[int, str], **counters: tuple[int, int]) -> object:
    named = {metric: {"covered": it[0], "total": it[1]} for metric, it in counters.items()}
    return {"file": source.path, "lines": lines, "counters": named}
