"""The factors of each attempt, as far as their reader may see them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from gradeline_feedback import Reader, report_for, visible_score
from gradeline_sdk import Factor, Result, Visibility

from .. import blobs
from ..database import Database
from ..submissions.models import StoredResult, Submission
from ..web.charts import LineChart, Series, line_chart

Shares = Mapping[str, float | None]


def chart_of(database: Database, attempts: Sequence[Submission], reader: Reader) -> LineChart:
    """A withheld factor leaves a gap, and one that is never shown has no line."""
    shares = [_shares(database, each.current_result, reader) for each in attempts]
    series = [
        Series(factor.capitalize(), [_percent(each.get(factor)) for each in shares])
        for factor in Factor
        if any(each.get(factor) is not None for each in shares)
    ]
    return line_chart([str(each.number) for each in attempts], series, top=100, unit="%")


def _shares(database: Database, result: StoredResult | None, reader: Reader) -> Shares:
    if result is None or result.status != "graded":
        return {}
    # A score is withheld whenever a factor is, so most results needn't be loaded.
    if visible_score(result.score, Visibility(result.score_visibility), reader) is not None:
        return result.factors
    return _filtered(database, result.body_digest, reader)


@lru_cache(maxsize=4096)
def _filtered(database: Database, body_digest: str, reader: Reader) -> Shares:
    with database.read() as session:
        result = Result.model_validate_json(blobs.get(session, body_digest))
    return {factor.value: share for factor, share in report_for(result, reader).factors.items()}


def _percent(share: float | None) -> float | None:
    """Only all of it reads 100."""
    return None if share is None else 100 if share >= 1 else min(round(100 * share, 1), 99.9)
