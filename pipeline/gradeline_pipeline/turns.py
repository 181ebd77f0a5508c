"""One step's part in a run of the chain, and what is told of it afterwards."""

import traceback
from dataclasses import dataclass, field
from threading import Event, Lock

from gradeline_sdk import GraderError, Outcome, StepResult, ToolFailure, Visibility

from .assignments.assignment import ChainStep
from .host import StepHost
from .reuse import Question

NOT_RUN = Outcome(fraction=0, ran=False)


@dataclass
class Turn:
    """One step's part in one run of the chain. Others read it only once it has ended."""

    step: ChainStep
    ended: Event = field(default_factory=Event)
    outcome: Outcome = NOT_RUN
    publications: dict[str, str] = field(default_factory=dict)
    fault: BaseException | None = None
    host: StepHost | None = None
    questions: set[Question] = field(default_factory=set)
    """Its own, and those of the steps on which it depends."""
    is_kept: bool = False
    """Its outcome comes from an earlier grading, so it has published nothing yet."""
    rerun: Lock = field(default_factory=Lock)


def step_result(step: ChainStep, outcome: Outcome) -> StepResult:
    # The instructor's choice holds even if the step didn't run, or its plugin forgot it.
    visibility = max(step.visibility, outcome.visibility, key=list(Visibility).index)
    fraction = outcome.fraction
    if step.points and outcome.earned_points is not None and outcome.ran:
        fraction = min(1, outcome.earned_points / step.points)
    return StepResult(
        **{**dict(outcome), "visibility": visibility, "fraction": fraction},
        use=step.use,
        title=step.title,
        points=step.points,
        factor=step.factor,
    )


def verdicts(outcome: Outcome) -> object:
    return outcome.fraction, outcome.ran, [(test.name, test.status) for test in outcome.tests]


def describe(fault: BaseException) -> str:
    if isinstance(fault, ToolFailure):
        return f"{fault}\n{fault.details}".strip()
    if isinstance(fault, GraderError):
        return str(fault)
    return "The step crashed.\n" + "".join(traceback.format_exception(fault)).strip()
