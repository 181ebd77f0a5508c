"""What a report says about each step, cut to a length that can be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from gradeline_sdk import (
    FileCoverage,
    Finding,
    LineState,
    Printout,
    Verdict,
    Visibility,
    share_left,
)

from .overview import step_figure
from .plots import Chart, chart_of
from .report import Report, ShownStep, ShownTest
from .wording import clipped, plural

MAX_ERRORS = 20
MAX_FAILURES = 50
MAX_TEST_NAMES = 500
MAX_GROUPS = 50
MAX_PLACES = 12
MAX_OTHER_FILES = 200

State = Literal["good", "bad", "warn", "idle"]
MARKS: dict[State, tuple[str, str]] = {
    "good": ("✓", "Passed"),
    "bad": ("✗", "Failed"),
    "warn": ("!", "Needs work"),
    "idle": ("–", "No result"),
}
SEVERITIES: dict[str, State] = {"error": "bad", "warning": "warn", "note": "idle"}
VERDICTS = {
    Verdict.PASSED: "Passed",
    Verdict.FAILED: "Failed",
    Verdict.ERROR: "Crashed",
    Verdict.TIMEOUT: "Took too long",
    Verdict.SKIPPED: "Skipped",
}
WITHHELD = {
    Visibility.AFTER_DUE: "You will see how this went after the deadline.",
    Visibility.AFTER_RELEASE: "You will see how this went when staff release the results.",
    Visibility.HIDDEN: "Only your course's staff can see how this went.",
}
FOR_STAFF = {
    Visibility.HINTS: "Students see only hints",
    Visibility.AFTER_DUE: "Students see this after the deadline",
    Visibility.AFTER_RELEASE: "Students see this once the results are released",
    Visibility.HIDDEN: "Students don't see this",
}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Some(Generic[Item]):
    """The first items of a list, and how many more there are."""

    shown: Sequence[Item]
    more: int


def some(items: Sequence[Item], limit: int) -> Some[Item]:
    return Some(items[:limit], max(0, len(items) - limit))


@dataclass(frozen=True)
class Rule:
    """The findings of one rule."""

    state: State
    remarks: Some[tuple[str, str]]
    """Messages with their explanations: the first, and each that has no line to stand under."""
    tally: str
    findings: Some[Finding]


@dataclass(frozen=True)
class Gap:
    """The runs of lines in a file that tests left out, each as its first and last line."""

    file: str
    label: str
    runs: Some[tuple[int, int]]


@dataclass(frozen=True)
class Section:
    step: ShownStep
    state: State
    figure: str
    summary: str
    for_staff: str
    errors: Some[Finding]
    failures: Some[ShownTest]
    hints: list[ShownTest]
    other_tests: Some[ShownTest]
    other_tests_label: str
    rules: Some[Rule]
    gaps: Some[Gap]
    charts: list[Chart]
    printouts: list[tuple[Printout, str]]
    """Each with what staff are told of who sees it."""


def sections_of(report: Report) -> list[Section]:
    files = {source.path for source in report.sources}
    return [_section(step, report.view == "staff", files) for step in report.steps]


def around_caret(finding: Finding, context_characters: int = 120) -> tuple[str, str, str]:
    """The source line before, at and after the column. Without a column, the last two are empty."""
    line, context = finding.source_line.partition("\n")[0], context_characters
    if not finding.column or finding.column < 1:
        return line[: 2 * context].strip(), "", ""
    at = min(finding.column - 1, len(line))
    before, after = line[:at].lstrip(), line[at + 1 :].rstrip()
    return (
        f"…{before[-context:]}" if len(before) > context else before,
        line[at : at + 1] or " ",
        f"{after[:context]}…" if len(after) > context else after,
    )


def diff_lines(message: str) -> list[tuple[str, str]]:
    """Each line of a test's message, with `added` or `removed` if it is such a line of a diff."""
    lines = clipped(message).split("\n")
    signs = {line[:1] for line in lines}
    is_diff = {"+", "-"} <= signs or any(line.startswith("@@") for line in lines)
    kinds = {"+": "added", "-": "removed"} if is_diff else {}
    return [(kinds.get(line[:1], ""), line) for line in lines]


def _section(step: ShownStep, staff: bool, files: set[str]) -> Section:
    failures = step.failures
    others = [test for test in step.tests if not test.failed and step.ran is not False]
    skipped = sum(test.status == Verdict.SKIPPED for test in others)
    tallies = ((len(others) - skipped, "passed"), (skipped, "skipped"))
    return Section(
        step=step,
        state=_state(step),
        figure="" if step.withheld else step_figure(step),
        summary=_summary(step),
        for_staff=FOR_STAFF.get(step.visibility, "") if staff else "",
        errors=some(step.errors, MAX_ERRORS),
        failures=some([test for test in failures if not test.hint_only], MAX_FAILURES),
        hints=[test for test in failures if test.hint_only],
        other_tests=some(others, MAX_TEST_NAMES),
        other_tests_label=", ".join(f"{plural(n, 'test')} {verb}" for n, verb in tallies if n),
        rules=some(_rules(step, files), MAX_GROUPS),
        gaps=some([gap for file in step.coverage for gap in _gaps(file)], MAX_GROUPS),
        charts=list(map(chart_of, step.plots)),
        printouts=[
            (each, FOR_STAFF.get(each.visibility or step.visibility, "") if staff else "")
            for each in step.printouts
        ],
    )


def _state(step: ShownStep) -> State:
    if step.fraction is None or step.ran is False:
        return "idle"
    if step.fraction == 0 or step.errors or step.failures:
        return "bad"
    return "good" if step.fraction == 1 else "warn"


def _summary(step: ShownStep) -> str:
    if step.withheld:
        return WITHHELD[step.withheld]
    if step.summary:
        return clipped(step.summary)
    if step.ran is False:
        return "This step didn't run."
    if step.tests_counted:
        return f"{step.tests_passed} of {plural(step.tests_counted, 'test')} passed."
    return ""


def _rules(step: ShownStep, files: set[str]) -> list[Rule]:
    """The costliest first."""
    groups: dict[str, list[Finding]] = {}
    for finding in step.findings:
        if finding.severity != "error":
            groups.setdefault(finding.rule or finding.message, []).append(finding)
    ordered = sorted(map(tuple, groups.values()), key=share_left)
    return [_rule(findings, step.points or 0, files) for findings in ordered]


def _rule(findings: tuple[Finding, ...], points: float, files: set[str]) -> Rule:
    unplaced = {each.message: each.explanation for each in findings if each.file not in files}
    remarks = some(list({findings[0].message: "", **unplaced}.items()), MAX_PLACES)
    alike = len(findings) - len(remarks.shown)
    lost = round(points * (1 - share_left(findings)), 2)
    tally = (alike and f"and {alike:,} more like it", lost and f"−{plural(lost, 'point')}")
    return Rule(
        SEVERITIES[findings[0].severity],
        remarks,
        " · ".join(part for part in tally if part),
        some(findings, MAX_PLACES),
    )


def _gaps(coverage: FileCoverage) -> list[Gap]:
    runs: dict[LineState, list[tuple[int, int]]] = {state: [] for state in LineState}
    previous = None
    for line, state in sorted(coverage.lines.items()):
        first = runs[state].pop()[0] if state == previous else line
        runs[state].append((first, line))
        previous = state
    labels = {LineState.UNCOVERED: "Not run", LineState.PARTLY: "Partly run"}
    return [
        Gap(coverage.file, label, some(runs[state], MAX_PLACES))
        for state, label in labels.items()
        if runs[state]
    ]
