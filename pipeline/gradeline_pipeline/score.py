"""The score of a chain's results, in exact arithmetic."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, prod

from gradeline_sdk import Factor, Result, StepResult, Verdict


def score(points: float | None, steps: Sequence[StepResult]) -> float:
    """`points` times the product of the factors, plus what steps with points of their own earn."""
    fed = _factors(steps)
    product = _exact(points or 0) * prod(fed.values()) if fed else 0
    own = sum(map(_own_points, steps))
    return _rounded(Fraction(product + own))


def factors(steps: Sequence[StepResult]) -> dict[Factor, float]:
    """The factors that any step feeds, unrounded."""
    return {factor: float(value) for factor, value in _factors(steps).items()}


def rescored(result: Result, steps: Sequence[StepResult]) -> Result:
    """The graded result as it would be with these steps."""
    changes = {"score": score(result.points, steps), "factors": factors(steps)}
    return result.model_copy(update={**changes, "steps": tuple(steps)})


def max_score(
    points: float | None, step_points: Iterable[float | None], manual_points: float
) -> float:
    parts = (points, *step_points, manual_points)
    return _rounded(sum((_exact(part or 0) for part in parts), Fraction()))


def _own_points(step: StepResult) -> Fraction:
    if step.points is not None and step.earned_points is not None and step.ran:
        return _exact(step.earned_points)
    return _exact(step.points or 0) * _fraction(step)


def _factors(steps: Sequence[StepResult]) -> dict[Factor, Fraction]:
    feeding = {
        factor: [step for step in steps if step.factor == factor and step.points is None]
        for factor in Factor
    }
    return {factor: _factor(fed) for factor, fed in feeding.items() if fed}


def _factor(steps: Sequence[StepResult]) -> Fraction:
    """Steps with tests pool them by weight. The others multiply."""
    tested = [(_weight(step), _fraction(step)) for step in steps if step.tests and step.pooled]
    shares = [_fraction(step) for step in steps if not (step.tests and step.pooled)]
    if total := sum(weight for weight, _ in tested):
        shares.append(sum((weight * fraction for weight, fraction in tested), Fraction()) / total)
    else:
        shares += [fraction for _, fraction in tested]
    return prod(shares, start=Fraction(1))


def _weight(step: StepResult) -> Fraction:
    return _exact(sum(test.weight for test in step.tests if test.status != Verdict.SKIPPED))


def _fraction(step: StepResult) -> Fraction:
    return _exact(step.fraction) if step.ran else Fraction()


def _exact(value: float) -> Fraction:
    """The ratio that a float stands for, such as 10/11, so that a tie stays a tie."""
    return Fraction(value).limit_denominator(10**9)


def _rounded(value: Fraction) -> float:
    return floor(value * 100 + Fraction(1, 2)) / 100
