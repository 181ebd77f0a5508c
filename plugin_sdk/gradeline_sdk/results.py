"""What a step returns, and the complete result of grading one submission."""

from enum import StrEnum
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from .base import Frozen
from .examining.provenance import PluginPin

Share = Annotated[float, Field(ge=0, le=1)]


class Factor(StrEnum):
    CORRECTNESS = "correctness"
    COMPLETENESS = "completeness"
    VALIDITY = "validity"


class Visibility(StrEnum):
    """How much a student sees. Staff see everything."""

    VISIBLE = "visible"
    HINTS = "hints"
    AFTER_DUE = "after-due"
    AFTER_RELEASE = "after-release"
    HIDDEN = "hidden"


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    TIMEOUT = "timeout"
    SKIPPED = "skipped"


class Frame(Frozen):
    """One line of a stack trace, in a file of the submission."""

    file: str
    line: int
    function: str = ""


class TestResult(Frozen):
    """The verdict of one test. A skipped test counts neither for nor against."""

    __test__: ClassVar[bool] = False

    name: str
    """May hold the test's arguments, so it is secret in a hidden test."""
    status: Verdict
    weight: float = Field(default=1, ge=0)
    earned_points: float | None = None
    """Of `weight` points, for a test that gives part marks."""
    group: str = ""
    """The class or file that holds the test."""
    hint: str = ""
    """Text that the instructor wrote. With `missing`, all that `hints` shows of a failure."""
    hint_priority: int | None = None
    """Hints with a lower number are shown first, and those with none last."""
    missing: tuple[str, ...] = ()
    """Signatures that the test needs and the submission lacks."""
    message: str = ""
    trace: tuple[Frame, ...] = ()
    """Innermost frame first."""
    output: str = ""
    visibility: Visibility | None = None
    """None takes the step's."""


class Finding(Frozen):
    """A remark on a file, or on one of its lines."""

    file: str
    line: int | None = None
    column: int | None = None
    severity: Literal["error", "warning", "note"] = "warning"
    rule: str = ""
    message: str
    explanation: str = ""
    source_line: str = ""
    deduction: Share = 0
    """The share of the step that this finding costs."""
    cap: Share = 1
    """The most that all findings of this rule cost together."""
    visibility: Visibility | None = None


class LineState(StrEnum):
    COVERED = "covered"
    PARTLY = "partly"
    UNCOVERED = "uncovered"


class Counter(Frozen):
    covered: int = 0
    total: int = 0


class FileCoverage(Frozen):
    file: str
    lines: dict[int, LineState] = Field(default_factory=dict)
    counters: dict[str, Counter] = Field(default_factory=dict)
    """By metric: method, line or branch."""


class Attachment(Frozen):
    """A file that a step made, offered as a download."""

    name: str
    content: bytes
    visibility: Visibility | None = None


class Printout(Frozen):
    """Plain text that belongs to no one test, shown with its lines and columns kept."""

    title: str
    text: str
    visibility: Visibility | None = None


class Series(Frozen):
    """One line of a plot."""

    name: str
    values: tuple[Annotated[float, Field(ge=0)], ...]
    """One for each of the plot's `x`, or for only the first few."""
    cut_short: bool = False
    """Its last value is where the measuring was stopped, so the true one is higher."""


class Plot(Frozen):
    """A few lines over the same, evenly spaced, values of x. The report draws it."""

    title: str
    x_label: str
    x: tuple[float, ...] = Field(min_length=1, max_length=20)
    unit: str
    """Of the values, such as `ms`."""
    series: tuple[Series, ...] = Field(min_length=1, max_length=3)
    limit: float | None = Field(default=None, gt=0)
    """The highest value that is allowed."""


class Outcome(Frozen):
    """What a step returns."""

    fraction: Share
    earned_points: float | None = Field(default=None, ge=0)
    """For a grader that counts its own. A step with points earns these, even if they are more."""
    summary: str = ""
    """One or two sentences for the student. Shown under `hints` too, so it holds no secret."""
    tests: tuple[TestResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    coverage: tuple[FileCoverage, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    printouts: tuple[Printout, ...] = Field(default=(), max_length=10)
    plots: tuple[Plot, ...] = Field(default=(), max_length=10)
    seed: int | None = None
    """Of the step's random inputs. Only staff see it."""
    visibility: Visibility = Visibility.VISIBLE
    ran: bool = True
    """False if there was nothing to run it on, as when nothing compiled."""
    pooled: bool = True
    """False multiplies its factor by the fraction, though it has tests that could be pooled."""


class StepResult(Outcome):
    """An outcome, with the step's place in the score. It has `points` or a `factor`, or neither."""

    use: str
    title: str
    points: float | None = None
    factor: Factor | None = None


class Source(Frozen):
    """A file of the submission, as the report shows it."""

    path: str
    text: str


class Result(Frozen):
    """Everything that grading found, unfiltered. Only staff may see it whole."""

    status: Literal["graded", "rejected", "grader_error"]
    title: str = ""
    """The assignment's."""
    message: str = ""
    """The cause of a rejection, for everyone, or of a grader error, for staff alone."""
    score: float | None = None
    max_score: float = 0
    points: float | None = None
    """What the product of the factors is worth."""
    provisional: bool = False
    """Manual points are still to be given."""
    factors: dict[Factor, float] = Field(default_factory=dict)
    steps: tuple[StepResult, ...] = ()
    sources: tuple[Source, ...] = ()
    other_files: tuple[str, ...] = ()
    """Files of the submission that the report only lists."""
    plugins: tuple[PluginPin, ...] = ()
    """Those that graded it, so that it can be replayed."""


def share_passed(tests: tuple[TestResult, ...]) -> float:
    """The weighted share of the tests that pass, or 0 if none counts."""
    total = sum(test.weight for test in tests if test.status != Verdict.SKIPPED)
    passed = sum(test.weight for test in tests if test.status == Verdict.PASSED)
    return passed / total if total else 0


def share_left(findings: tuple[Finding, ...]) -> float:
    """What remains of a step after the deductions of its findings, capped for each rule."""
    lost: dict[str, float] = {}
    for finding in findings:
        lost[finding.rule] = min(lost.get(finding.rule, 0) + finding.deduction, finding.cap)
    return max(0, 1 - sum(lost.values()))
