"""Earlier comments in an assignment, to suggest while staff type."""

from typing import Any

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from ..submissions.models import Submission
from .models import Kind, Mark

MAX_SUGGESTED = 6
MAX_WORDS = 6
TYPED_KINDS = (Kind.COMMENT, Kind.SUGGESTION, Kind.DEDUCTION, Kind.CREDIT)


def earlier_comments(
    session: Session, assignment_id: int, typed: str, user_id: int, reached: ColumnElement[bool]
) -> list[dict[str, Any]]:
    """Those with all the typed words, the commonest first: one's own, and on `reached` work."""
    same = (Mark.text, Mark.kind, Mark.points, Mark.category_id)
    query = (
        select(*same)
        .join(Submission, Submission.id == Mark.submission_id)
        .where(Mark.assignment_id == assignment_id, Mark.kind.in_(TYPED_KINDS), ~Mark.deleted)
        .where(Mark.text != "", or_(Mark.author_id == user_id, reached))
        .where(*(Mark.text.icontains(it, autoescape=True) for it in typed.split()[:MAX_WORDS]))
        .group_by(*same)
        .order_by(func.count().desc(), func.max(Mark.id).desc())
    )
    return [row._asdict() for row in session.execute(query.limit(MAX_SUGGESTED))]
