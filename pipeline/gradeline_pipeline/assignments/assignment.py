"""An assignment that has been read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gradeline_sdk import Factor, Files, Project, Visibility, under
from gradeline_sdk.remote.steps import StepDescription

from ..plugins.plugin import Plugin
from ..score import max_score
from ..uploads.expected import Expected
from .formats import Rubric


@dataclass(frozen=True, kw_only=True)
class ChainStep:
    """One of the `[[steps]]`."""

    use: str
    title: str
    points: float | None
    required: bool
    practice: bool = False
    options: Mapping[str, Any]
    """As written, without defaults."""
    visibility: Visibility
    """Its `visibility` option, if it has one."""
    plugin: Plugin

    @property
    def description(self) -> StepDescription:
        return self.plugin.steps[self.use]

    @property
    def factor(self) -> Factor | None:
        return self.description.factor if self.points is None else None


@dataclass(frozen=True, kw_only=True)
class Assignment:
    title: str
    statement: str
    """Markdown."""
    points: float | None
    """What the product of the factors is worth."""
    manual_points: float
    terminal: bool | None = None
    """None leaves it to `practice.allows_terminal`."""
    model_runs: bool = False
    rubric: Rubric
    steps: tuple[ChainStep, ...]
    expected: Expected
    solution: Files | None
    """`solution/`, read as an upload is."""
    files: Files
    digest: str

    @property
    def max_score(self) -> float:
        return max_score(self.points, [step.points for step in self.steps], self.manual_points)

    @property
    def required_files(self) -> tuple[str, ...]:
        return self.expected.required

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        """Those that its steps use."""
        return tuple(dict.fromkeys(step.plugin for step in self.steps))

    @property
    def starter(self) -> Files:
        return under(self.files, "starter")

    def folder(self, path: str) -> Files:
        return dict(self.files) if path in ("", ".") else under(self.files, path)

    def scope_of(self, step: ChainStep) -> str:
        """What shares one cache: a plugin's steps, in one version."""
        return f"{step.plugin.digest}-{self.digest}"

    def project(self, files: Files) -> Project:
        """A submission's files, laid out for grading."""
        own = self.expected.own(dict(sorted(files.items())))
        return Project(
            own=own, provided=dict(self.expected.provided), data=under(self.files, "data")
        )
