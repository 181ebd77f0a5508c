"""Which submission counts: the one with the best score, and the latest among equals."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gradeline_feedback import Reader
from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, and_, case, func, select, true
from sqlalchemy.orm import Session

from .models import StoredResult, Submission, TeamMember


@dataclass(frozen=True)
class Standing:
    """How one user stands in one assignment."""

    best: Submission
    """One without a score, if none has one."""
    submissions: int
    ungraded: int
    grader_errors: int
    visibilities: frozenset[Visibility]
    """Those of all the scores."""

    def is_open_to(self, reader: Reader) -> bool:
        """Even knowing which is the best would tell something of a withheld score."""
        return all(map(reader.counts, self.visibilities))


def standings(
    session: Session, assignment_ids: Collection[int], user_ids: Collection[int]
) -> Mapping[tuple[int, int], Standing]:
    """By assignment and user, in one query. Users who sent nothing are left out."""
    each = (TeamMember.assignment_id, TeamMember.user_id)

    def count(name: str, *conditions: ColumnElement[bool]) -> ColumnElement[int]:
        counted = case((and_(true(), *conditions), 1))
        return func.count(counted).over(partition_by=each).label(name)

    scored = StoredResult.score.is_not(None)
    best_first = (StoredResult.score.desc().nulls_last(), Submission.number.desc())
    ranked = (
        select(
            Submission.id,
            TeamMember.user_id,
            func.row_number().over(partition_by=each, order_by=best_first).label("rank"),
            count("submissions"),
            count("ungraded", StoredResult.id.is_(None)),
            count("grader_errors", StoredResult.status == "grader_error"),
            *(count(it.name, scored, StoredResult.score_visibility == it) for it in Visibility),
        )
        .select_from(TeamMember)
        .join(Submission, Submission.team_id == TeamMember.team_id)
        .outerjoin(StoredResult, StoredResult.id == Submission.current_result_id)
        .where(TeamMember.assignment_id.in_(assignment_ids), TeamMember.user_id.in_(user_ids))
        .subquery()
    )
    best = select(Submission, ranked).join(ranked, ranked.c.id == Submission.id)
    return {
        (row.Submission.assignment_id, row.user_id): Standing(
            row.Submission,
            row.submissions,
            row.ungraded,
            row.grader_errors,
            frozenset(it for it in Visibility if getattr(row, it.name)),
        )
        for row in session.execute(best.where(ranked.c.rank == 1))
    }
