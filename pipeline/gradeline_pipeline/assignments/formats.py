"""The keys of `assignment.toml` and `rubric.toml`."""

import unicodedata
from typing import Annotated, Any

from gradeline_sdk import Frozen, Options
from pydantic import AfterValidator, Field

MAX_POINTS = 1_000_000
MAX_STEPS = 100


def _one_line(title: str) -> str:
    if not title.strip() or "Cc" in map(unicodedata.category, title):
        raise ValueError("should be one line of visible text")
    return title


Points = Annotated[float, Field(ge=0, le=MAX_POINTS)]
Title = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]


class AssignmentKeys(Options):
    title: Title
    """The assignment's name."""
    points: Points | None = None
    """What correctness, completeness and validity are worth, multiplied together."""
    manual_points: Points = 0
    """Points that staff give by hand."""
    required_files: tuple[str, ...] = ()
    """An upload that lacks one is rejected. Each is found at any depth."""
    terminal: bool | None = None
    """Students may run their programs in the editor, and so can read provided/ and data/."""
    model_runs: bool = False
    """Students may run the model solution on input of their own, and see its output."""
    steps: tuple[dict[str, Any], ...] = Field(default=(), max_length=MAX_STEPS)


class StepKeys(Options):
    """The keys that every step has. All others are its options."""

    use: str
    """The step's name, as `prefix.step`."""
    title: Title | None = None
    """Its heading in the report, in place of the plugin's."""
    points: Points | None = None
    """Points of its own. It then feeds no factor."""
    required: bool = False
    """Unless it passes in full, the later steps don't run, and say why."""
    practice: bool = False
    """Students may run it, with the steps that it needs, without using an attempt."""


class RubricItem(Frozen):
    title: Title
    points: float = Field(ge=-MAX_POINTS, le=MAX_POINTS)
    """Negative for a deduction, positive for extra credit."""
    description: str = ""


class RubricCategory(Frozen):
    title: Title
    cap: Points | None = None
    """The most that its items can cost together."""
    items: tuple[RubricItem, ...] = ()


class Rubric(Frozen):
    categories: tuple[RubricCategory, ...] = ()
