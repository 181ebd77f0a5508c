"""What a language supplies in order to get the five standard steps."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from pydantic import Field

from ..base import Frozen
from ..context import Context
from ..files import Files, matches
from ..host import Project
from ..program import Program
from ..results import FileCoverage, Finding
from ..steps import Options
from ..suite import SuiteOptions, SuiteRun


class Build(Frozen):
    """A project after compiling. A language adds what its other steps need."""

    usable: bool
    """False if none of the author's code, as opposed to tests, compiled."""
    sources: tuple[str, ...] = ()
    """The author's source files."""
    broken: tuple[str, ...] = ()
    """The files, provided ones too, that did not compile in full."""
    findings: tuple[Finding, ...] = ()


class FileChoice(Options):
    include: tuple[str, ...] = ("*",)
    """Patterns for the files that count."""
    exclude: tuple[str, ...] = ()
    """Patterns for files that don't count."""

    def counts(self, path: str) -> bool:
        return matches(path, self.include) and not matches(path, self.exclude)


class RuleCost(Options):
    deduction_percent: float | None = Field(default=None, ge=0, le=100)
    """The percentage of the step that each finding of this rule costs."""
    cap_percent: float | None = Field(default=None, ge=0, le=100)
    """The most that this rule's findings cost together."""


class StyleOptions(FileChoice):
    deduction_percent: float = Field(default=5, ge=0, le=100)
    """The percentage of the step that each finding costs."""
    cap_percent: float = Field(default=20, ge=0, le=100)
    """The most that one rule's findings cost together."""
    rules: dict[str, RuleCost] = Field(default_factory=dict)
    """Other costs for single rules, by the name that the report shows."""


class Review(Frozen):
    """What the style tools made of some files."""

    findings: tuple[Finding, ...] = ()
    unreadable: tuple[str, ...] = ()
    """Files that could not be parsed."""


Built = TypeVar("Built", bound=Build)
Compiling = TypeVar("Compiling", bound=Options)
Styling = TypeVar("Styling", bound=StyleOptions)


class Language(Protocol[Built, Compiling, Styling]):
    prefix: str
    source_patterns: tuple[str, ...]
    build_type: type[Built]
    compile_options: type[Compiling]
    style_options: type[Styling]

    def compile(self, context: Context, project: Project, options: Compiling) -> Built:
        """Compiles as much as can be compiled."""

    def programs(self, context: Context, project: Project, build: Built) -> Iterable[Program]:
        """The likeliest first. Every chain pays for this, so leave slow work to their `setup`."""

    def student_tests(self, context: Context, build: Built, options: SuiteOptions) -> SuiteRun:
        """Runs the author's own tests, keeping their coverage in the run's data."""

    def coverage(self, context: Context, build: Built, run: SuiteRun) -> list[FileCoverage]:
        """Covers each of the author's files that is not test code, compiled or not."""

    def reference_tests(
        self, context: Context, project: Project, build: Built, tests: Files, options: SuiteOptions
    ) -> SuiteRun:
        """Runs the instructor's tests. One that can't be compiled has an error and `missing`."""

    def review(self, context: Context, files: Files, options: Styling) -> Review:
        """Checks style. The findings' costs are filled in afterwards."""

    def prepare_compiler(self, context: Context, options: Compiling) -> None: ...

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None: ...

    def prepare_review(self, context: Context, options: Styling) -> None: ...
