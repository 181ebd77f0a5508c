"""Each team's members and attempts, with what mended copies and a regrade would make of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..id_sets import among
from ..marking import models as marking
from ..mends.effects import Effect, effects_of
from ..submissions.models import TeamMember
from .attempts import STAMP, attempts_of, attempts_once
from .choosing import Attempt
from .reckoning import Attempts

Substitutes = Mapping[int, tuple[int, float | None, float, bool]]
"""By submission id: another result's id, score, maximum, and whether it is provisional."""

_MEMBERS = select(TeamMember.team_id, TeamMember.assignment_id, TeamMember.user_id)
_STAMPED_MEMBERS = _MEMBERS.add_columns(STAMP)

EXPORT_USERS = 100
"""This many in several assignments are an export, which would push out all that is kept."""


@dataclass(slots=True)
class Trail:
    """One team's attempts at one assignment."""

    team_id: int
    assignment_id: int
    user_ids: list[int]
    attempts: Attempts


def trails_of(
    session: Session,
    assignment_ids: Collection[int],
    user_ids: Collection[int],
    *,
    scores: Substitutes | None = None,
    staff: bool = False,
) -> list[Trail]:
    """Those of the users' teams.

    A mended copy bears on them once it is released, and for `staff` as soon as it is in use.
    """
    own = TeamMember.assignment_id.in_(assignment_ids), among(TeamMember.user_id, user_ids)
    teams = TeamMember.team_id.in_(select(TeamMember.team_id).where(*own).correlate(None))
    keep = len(assignment_ids) == 1 or len(user_ids) < EXPORT_USERS
    return trails_where(session, assignment_ids, teams, scores=scores, staff=staff, keep=keep)


def trails_where(
    session: Session,
    assignment_ids: Collection[int],
    teams: ColumnElement[bool],
    *,
    scores: Substitutes | None = None,
    staff: bool = False,
    keep: bool = True,
) -> list[Trail]:
    """`teams` is a condition on `TeamMember.team_id`, which picks some of those assignments'."""
    session.flush()
    rows = session.connection().execute((_STAMPED_MEMBERS if keep else _MEMBERS).where(teams)).all()
    by_team = {row[0]: row[-1] for row in rows}
    attempts = attempts_of(session, by_team) if keep else attempts_once(session, by_team.keys())
    marked: ColumnElement[bool] = marking.Sheet.assignment_id.in_(assignment_ids)
    if not staff:
        marked &= marking.Sheet.released_at.is_not(None)
    scores = scores or {}
    mends = effects_of(session, marked, {id: it[0] for id, it in scores.items()})
    trails: dict[int, Trail] = {}
    for team_id, assignment_id, user_id, *_ in rows:
        if team_id not in trails:
            trails[team_id] = Trail(team_id, assignment_id, [], attempts[team_id])
        trails[team_id].user_ids.append(user_id)
    for trail in trails.values() if scores or mends else ():
        if any(each.id in scores or each.id in mends for each in trail.attempts):
            trail.attempts = Attempts(_altered(each, scores, mends) for each in trail.attempts)
    return list(trails.values())


def _altered(attempt: Attempt, scores: Substitutes, mends: Mapping[int, Effect]) -> Attempt:
    if attempt.id in scores:
        attempt = _rescored(attempt, *scores[attempt.id][1:])
    return _mended(attempt, mends[attempt.id]) if attempt.id in mends else attempt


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
