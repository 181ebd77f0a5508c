"""Reads LCOV tracefiles."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from ..results import Counter, FileCoverage, LineState
from .report import ToolReport, UnreadableReport


@dataclass
class _Hits:
    """Whether each thing ran, in any of a file's records."""

    lines: dict[int, bool] = field(default_factory=lambda: defaultdict(bool))
    branches: dict[tuple[int, str], bool] = field(default_factory=lambda: defaultdict(bool))
    methods: dict[str, bool] = field(default_factory=lambda: defaultdict(bool))

    def note(self, key: str, fields: list[str]) -> None:
        match key:
            case "DA":
                self.lines[int(fields[0])] |= float(fields[1]) > 0
            case "BRDA":
                taken = fields[-1] != "-" and float(fields[-1]) > 0
                self.branches[int(fields[0]), ",".join(fields[1:-1])] |= taken
            case "FN":
                has_end_line = len(fields) > 2 and fields[1].isdigit()
                self.methods[",".join(fields[2 if has_end_line else 1 :])] |= False
            case "FNDA":
                self.methods[",".join(fields[1:])] |= float(fields[0]) > 0
            case "FNA":
                self.methods[",".join(fields[2:])] |= float(fields[1]) > 0

    def coverage(self, file: str) -> FileCoverage:
        partly = {line for (line, _), taken in self.branches.items() if not taken}
        lines = dict.fromkeys(sorted(self.lines), LineState.UNCOVERED)
        for line in filter(self.lines.get, self.lines):
            lines[line] = LineState.PARTLY if line in partly else LineState.COVERED
        counters = {
            "line": _counter(self.lines.values()),
            "branch": _counter(self.branches.values()),
            "method": _counter(self.methods.values()),
        }
        return FileCoverage(file=file, lines=lines, counters=counters)


def read_lcov(text: str) -> ToolReport:
    files: dict[str, _Hits] = {}
    hits = _Hits()
    for number, line in enumerate(text.split("\n"), 1):
        key, _, value = line.strip().partition(":")
        if key == "SF":
            hits = files.setdefault(value, _Hits())
        try:
            hits.note(key, value.split(","))
        except (ValueError, IndexError):
            raise UnreadableReport(f"Line {number} is not LCOV: {line!r:.100}") from None
    if not files:
        raise UnreadableReport("It names no file with SF:.")
    return ToolReport(coverage=tuple(hits.coverage(file) for file, hits in files.items()))


def _counter(hits: Collection[bool]) -> Counter:
    return Counter(covered=sum(hits), total=len(hits))
