"""Loads each team's members and attempts, as plain tuples: a class has many thousands."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..marking import models as marking
from ..mends.effects import Effect, effects_of
from ..submissions.models import StoredResult, Submission, TeamMember
from .choosing import Attempt

Substitutes = Mapping[int, tuple[int, float | None, float, bool]]
"""By submission id: another result's id, score, maximum, and whether it is provisional."""


@dataclass(slots=True)
class Trail:
    """One team's attempts at one assignment."""

    team_id: int
    assignment_id: int
    user_ids: list[int] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    """In the order of their numbers."""


def trails_of(
    session: Session,
    assignment_ids: Collection[int],
    user_ids: Collection[int],
    *conditions: ColumnElement[bool],
    scores: Substitutes | None = None,
    staff: bool = False,
) -> list[Trail]:
    """Those of the users' teams. `conditions` are on `TeamMember`.

    A mended copy bears on them once it is released, and for `staff` as soon as it is in use.
    """
    teams = select(TeamMember.team_id).where(
        TeamMember.assignment_id.in_(assignment_ids), TeamMember.user_id.in_(user_ids), *conditions
    )
    members = select(TeamMember.team_id, TeamMember.assignment_id, TeamMember.user_id)
    connection = session.connection()
    session.flush()
    trails: dict[int, Trail] = {}
    for team_id, assignment_id, user_id in connection.execute(
        members.where(TeamMember.team_id.in_(teams.correlate(None)))
    ).all():
        trails.setdefault(team_id, Trail(team_id, assignment_id)).user_ids.append(user_id)
    rows = connection.execute(_ATTEMPTS.where(Submission.team_id.in_(teams))).all()
    marked: ColumnElement[bool] = marking.Sheet.assignment_id.in_(assignment_ids)
    if not staff:
        marked &= marking.Sheet.released_at.is_not(None)
    mends = effects_of(session, marked, {id: it[0] for id, it in (scores or {}).items()})
    for row in rows:
        # A team that was formed between the two queries waits for the next reading.
        if trail := trails.get(row[0]):
            attempt = Attempt(*row[1:])
            if scores and attempt.id in scores:
                attempt = _rescored(attempt, *scores[attempt.id][1:])
            if attempt.id in mends:
                attempt = _mended(attempt, mends[attempt.id])
            trail.attempts.append(attempt)
    return list(trails.values())


def _rescored(
    attempt: Attempt, score: float | None, max_score: float, provisional: bool
) -> Attempt:
    status = "rejected" if score is None else "graded"
    return attempt._replace(
        status=status, score=score, max_score=max_score, provisional=provisional
    )


def _mended(attempt: Attempt, effect: Effect) -> Attempt:
    """One that was rejected can now count, and still takes up no attempt."""
    if effect.visibility != Visibility.VISIBLE:
        attempt = attempt._replace(visibility=effect.visibility.value)
    if effect.gain:
        attempt = attempt._replace(score=attempt.score or 0, mended_points=effect.points)
    return attempt


_ATTEMPTS = (
    select(
        Submission.team_id,
        Submission.id,
        Submission.number,
        Submission.submitted_at,
        StoredResult.status,
        StoredResult.score,
        StoredResult.max_score,
        StoredResult.provisional,
        StoredResult.score_visibility,
        Submission.no_credit,
        Submission.entered_by_id,
        Submission.chosen_at,
    )
    .outerjoin(StoredResult, StoredResult.id == Submission.current_result_id)
    .order_by(Submission.team_id, Submission.number)
)
