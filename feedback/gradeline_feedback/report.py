"""What one reader may see of a result. Its serialisation is the public JSON."""

from typing import Annotated, Any, Literal

from gradeline_sdk import Factor, FileCoverage, Finding, Frame, Frozen, Source, Verdict, Visibility
from gradeline_sdk.results import Plot, Printout
from pydantic import ConfigDict, Field, PlainSerializer

from .wording import format_points

Share = Annotated[float, PlainSerializer(lambda share: round(share, 4), float, when_used="json")]


class Shown(Frozen):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class ShownTest(Shown):
    """A test, or the hint that stands for one."""

    name: str
    status: Verdict
    hint_only: bool = Field(
        default=False, description="It stands for hidden tests that fail, and is named by its hint."
    )
    hint: str = Field(default="", description="Text that the instructor wrote.")
    missing: tuple[str, ...] = Field(
        default=(), description="Signatures that the test needs and the submission lacks."
    )
    group: str = Field(default="", description="The class or file that holds the test.")
    weight: float | None = None
    earned_points: float | None = Field(default=None, description="Of `weight`, for part marks.")
    message: str = ""
    trace: tuple[Frame, ...] = Field(default=(), description="Innermost frame first.")
    output: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in (Verdict.PASSED, Verdict.SKIPPED)

    @property
    def marks(self) -> str:
        """Such as `2 / 5`, if the test gives part marks."""
        if self.earned_points is None:
            return ""
        earned = format_points(self.earned_points)
        return f"{earned} / {format_points(self.weight)}" if self.weight else earned


class ShownAttachment(Shown):
    """A file that a step made."""

    number: int = Field(description="Its place among the attachments of this report, from 1.")
    name: str
    size_bytes: int
    content: bytes = Field(exclude=True, repr=False)


class ShownStep(Shown):
    """One step of the chain."""

    use: str
    title: str
    fraction: Share | None = Field(description="From 0 to 1; null while it is withheld.")
    points: float | None = Field(description="What the step is worth, if it has points of its own.")
    earned_points: float | None = Field(
        default=None, description="If the step counts its own. Extra credit can pass `points`."
    )
    factor: Factor | None = Field(description="The factor that the step feeds, if any.")
    visibility: Visibility = Field(description="How much students see of the step.")
    withheld: Visibility | None = Field(description="Why the fraction is null, if it is.")
    ran: bool | None = Field(description="False if there was nothing to run it on.")
    summary: str
    tests_passed: int = Field(description="Among the tests that this reader may count.")
    tests_counted: int = Field(description="Skipped and withheld tests are left out.")
    tests: tuple[ShownTest, ...]
    findings: tuple[Finding, ...]
    coverage: tuple[FileCoverage, ...]
    attachments: tuple[ShownAttachment, ...]
    printouts: tuple[Printout, ...] = ()
    plots: tuple[Plot, ...] = ()
    seed: int | None = Field(default=None, description="Of its random inputs; null for students.")

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def failures(self) -> list[ShownTest]:
        """None if the step didn't run: its summary then says it once, for all of its tests."""
        return [] if self.ran is False else [test for test in self.tests if test.failed]


class Comment(Shown):
    """What staff said of the submission, a file, some lines, or a place on a page."""

    id: int = Field(description="It stays the same through edits and regrades.")
    kind: Literal["comment", "suggestion", "deduction", "credit", "item", "waiver"]
    title: str = Field(default="", description="Of its rubric item, or the waived finding.")
    description: str = Field(default="", description="Of its rubric item.")
    category: str = ""
    text: str = ""
    replacement: str = Field(default="", description="The code that a suggestion proposes.")
    points: float = Field(default=0, description="Before its category's cap.")
    file: str = Field(default="", description="Empty for the whole submission.")
    first_line: int | None = None
    last_line: int | None = None
    page: int | None = Field(default=None, description="Of a PDF or an image, from 1.")
    x_percent: float | None = Field(default=None, description="From the page's left edge.")
    y_percent: float | None = Field(default=None, description="From the page's top edge.")
    author: str = ""


class ReviewLine(Shown):
    label: str
    points: float


class Review(Shown):
    """What staff added by hand."""

    automatic_score: float | None = Field(description="Without `lines`; null while withheld.")
    lines: tuple[ReviewLine, ...] = Field(description="Empty until staff have finished.")
    comments: tuple[Comment, ...]


class Report(Shown):
    """The result of grading one submission, as far as this reader may see it."""

    status: Literal["graded", "rejected", "grader_error"]
    score: float | None = Field(default=None, description="Null unless graded and not withheld.")
    max_score: float
    factors: dict[Factor, Share | None] = Field(
        default_factory=dict, description="From 0 to 1; null while withheld."
    )
    message: str = Field(default="", description="Why the submission was not graded.")
    title: str = Field(description="The assignment's.")
    view: Literal["staff", "student"]
    points: float | None = Field(default=None, description="What the factors' product is worth.")
    provisional: bool = Field(default=False, description="Manual points are still to be given.")
    withheld: Visibility | None = Field(default=None, description="Why the score is withheld.")
    steps: tuple[ShownStep, ...] = ()
    review: Review | None = Field(
        default=None,
        description="Null until it is released to this reader. `score` then includes it.",
    )
    sources: tuple[Source, ...] = Field(default=(), exclude=True, repr=False)
    other_files: tuple[str, ...] = Field(default=(), exclude=True)
    practice: bool = Field(default=False, exclude=True)
    """Only the practice steps ran, so it has no total."""

    def attachment(self, number: int) -> ShownAttachment | None:
        """The attachment with this number, if this reader may have it."""
        offered = (each for step in self.steps for each in step.attachments)
        return next((each for each in offered if each.number == number), None)


def to_json(report: Report) -> dict[str, Any]:
    """The report as plain data. `Report.model_json_schema(mode="serialization")` describes it."""
    return report.model_dump(mode="json")
