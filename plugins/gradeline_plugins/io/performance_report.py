"""Puts a program's measurements into words and plots."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gradeline_sdk import Outcome, Plot, Series

from .metering import Use

PASSED = "Your program is right, fast enough and small enough at every size."
FAILED = {
    "time": "Your program took too long at size {size:,}. Look for work that it repeats for "
    "every item, such as a loop inside a loop.",
    "memory": "Your program used too much memory at size {size:,}. Look for copies or tables "
    "that it keeps and doesn't need.",
    "answer": "Speed only counts with right answers, and your program failed at size {size:,}.",
}


class Failure(NamedTuple):
    kind: Literal["time", "memory", "answer"]
    detail: str = ""


@dataclass(kw_only=True)
class Trial:
    """A program's runs, from the smallest size up to the first at which it failed."""

    sizes: tuple[int, ...]
    model: list[Use]
    allowed_seconds: float
    allowed_mb: float
    own: list[Use] = field(default_factory=list)
    stopped: bool = False
    """Its last run did not get to its end."""
    failure: Failure | None = None


def report(trial: Trial) -> Outcome:
    summary = PASSED
    if failure := trial.failure:
        summary = FAILED[failure.kind].format(size=trial.sizes[len(trial.own) - 1])
        summary = f"{summary} {failure.detail}".strip()
    return Outcome(fraction=not failure, summary=summary, plots=(_time(trial), _memory(trial)))


def _time(trial: Trial) -> Plot:
    own, model = ([1000 * use.cpu_seconds for use in uses] for uses in (trial.own, trial.model))
    return _plot(trial, "CPU time", "ms", own, model, 1000 * trial.allowed_seconds, trial.stopped)


def _memory(trial: Trial) -> Plot:
    own, model = ([use.memory_mb for use in uses] for uses in (trial.own, trial.model))
    ran_out = trial.stopped and trial.failure == Failure("memory")
    # A run that was stopped for another reason never told its peak.
    known = own[:-1] if trial.stopped and not ran_out else own
    return _plot(trial, "Memory", "MB", known, model, trial.allowed_mb, ran_out)


def _plot(
    trial: Trial,
    title: str,
    unit: str,
    own: list[float],
    model: list[float],
    limit: float,
    cut_short: bool,
) -> Plot:
    series = (
        Series(name="Yours", values=tuple(round(it, 1) for it in own), cut_short=cut_short),
        Series(name="The instructor's", values=tuple(round(it, 1) for it in model)),
    )
    return Plot(
        title=title, x_label="Size", x=trial.sizes, unit=unit, series=series, limit=round(limit, 1)
    )
