"""The top of a report: the score, its bars and its arithmetic."""

from dataclasses import dataclass
from math import prod

from gradeline_sdk import Factor, Visibility

from .report import Report, ShownStep
from .wording import format_percent, format_points, plural, rounded_percent

MEANINGS = {
    Factor.CORRECTNESS: "How many of your own tests pass",
    Factor.COMPLETENESS: "How much of your code your tests run",
    Factor.VALIDITY: "How many of your instructor's tests pass",
}
JUDGING_TESTS = (".model-tests", ".bug-hunt", ".mutation")
"""Steps that give a factor another meaning."""
WITHHELD = {
    Visibility.AFTER_DUE: "After the deadline",
    Visibility.AFTER_RELEASE: "Not released yet",
    Visibility.HIDDEN: "Hidden",
}
SCORE_WITHHELD = {
    Visibility.AFTER_DUE: "Your score appears after the deadline",
    Visibility.AFTER_RELEASE: "Your score appears when staff release it",
    Visibility.HIDDEN: "Your score is hidden",
}
NOT_GRADED = {
    "rejected": "This upload couldn't be used",
    "grader_error": "The grader had a problem",
}


@dataclass(frozen=True)
class Bar:
    label: str
    meaning: str
    share: float | None
    figure: str
    step_index: int | None
    """The step that says most about it."""


@dataclass(frozen=True)
class Overview:
    headline: str
    """The score, or why there is none."""
    out_of: str
    factors: list[Bar]
    extras: list[Bar]
    """Steps with points of their own."""
    arithmetic: str
    remark: str


def overview_of(report: Report) -> Overview:
    if report.status != "graded":
        return Overview(NOT_GRADED[report.status], "", [], [], "", "")
    marked = report.review if report.review and report.review.lines else None
    if not report.steps and not report.score and not marked:
        later = " Staff will grade them." if report.provisional else ""
        remark = f"This assignment only collects files, and runs no checks on them.{later}"
        return Overview("The files were received", "", [], [], "", remark)
    factors = [_factor_bar(report, factor) for factor in Factor if factor in report.factors]
    extras = [
        Bar(
            step.title,
            f"Worth {plural(step.points, 'point')}",
            step.fraction,
            step_figure(step),
            index,
        )
        for index, step in enumerate(report.steps)
        if step.points is not None
    ]
    if report.practice:
        remark = "It used no attempt and has no score. A submission may be checked in more ways."
        return Overview("Practice run", "", factors, extras, "", remark)
    if report.score is None:
        headline = SCORE_WITHHELD[report.withheld] if report.withheld else "No score"
        remark = "The submission was graded. Here is all that you can see so far."
        return Overview(headline, "", factors, extras, "", remark)
    return Overview(
        format_points(report.score),
        format_points(report.max_score),
        factors,
        extras,
        "" if marked else _arithmetic(report, report.score, factors),
        "Provisional: staff have still to give their points." if report.provisional else "",
    )


def step_figure(step: ShownStep) -> str:
    """What a step earned, or nothing if it is no part of the score."""
    if step.fraction is None:
        return WITHHELD[step.withheld or Visibility.HIDDEN]
    if step.points is not None:
        return f"{format_points(_earned(step))} / {format_points(step.points)}"
    return format_percent(step.fraction) if step.factor else ""


def _earned(step: ShownStep) -> float:
    if step.earned_points is not None:
        return step.earned_points
    return (step.points or 0) * (step.fraction or 0)


def _factor_bar(report: Report, factor: Factor) -> Bar:
    share = report.factors[factor]
    feeding = [index for index, step in enumerate(report.steps) if step.factor == factor]
    weakest = min(feeding, key=lambda index: _weakness(report.steps[index]), default=None)
    if share is not None:
        figure = format_percent(share)
    else:
        figure = "" if weakest is None else step_figure(report.steps[weakest])
    steps = [report.steps[index] for index in feeding]
    is_usual = not any(step.use.endswith(JUDGING_TESTS) for step in steps)
    meaning = MEANINGS[factor] if is_usual else " × ".join(step.title for step in steps)
    return Bar(factor.title(), meaning, share, figure, weakest)


def _weakness(step: ShownStep) -> tuple[bool, bool, float]:
    return step.withheld != Visibility.HIDDEN, not step.withheld, step.fraction or 0


def _arithmetic(report: Report, score: float, factors: list[Bar]) -> str:
    terms = [
        (format_points(_earned(step)), round(_earned(step), 2))
        for step in report.steps
        if step.points is not None
    ]
    if factors and report.points is not None:
        shares = [bar.share or 0 for bar in factors]
        product = " × ".join([plural(report.points, "point"), *map(format_percent, shares)])
        terms.insert(0, (product, report.points * prod(rounded_percent(s) / 100 for s in shares)))
    elif len(terms) < 2:
        return ""
    # A student who redoes the sum with the rounded figures must not find it wrong.
    sign = "=" if round(sum(value for _, value in terms), 2) == score else "≈"
    return f"{' + '.join(text for text, _ in terms)} {sign} {format_points(score)}"
