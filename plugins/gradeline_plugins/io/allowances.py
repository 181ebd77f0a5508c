"""How much time and memory a program may use, from what the model solution used."""

from collections.abc import Sequence

from .metering import Use

SLACK_SECONDS = 0.05
"""Several ticks of the coarsest clock that a sandbox has."""
SLACK_MB = 8


def allowed_seconds(model: Sequence[Use], factor: float) -> float:
    """Starting costs the same at every size, so only what comes on top of it is multiplied."""
    start, most = model[0].cpu_seconds, model[-1].cpu_seconds
    return 2 * start + factor * max(most - start, 0) + SLACK_SECONDS


def allowed_mb(model: Sequence[Use], factor: float, overhead_mb: int) -> float:
    """A runtime that has much overhead also lets much garbage lie before it collects any."""
    start, most = model[0].memory_mb, model[-1].memory_mb
    return start + factor * max(most - start, 0) + max(SLACK_MB, overhead_mb / 2)


def least(uses: Sequence[Use]) -> Use:
    """A busy machine only ever adds to a run's time."""
    return min(uses, key=lambda use: use.cpu_seconds)
