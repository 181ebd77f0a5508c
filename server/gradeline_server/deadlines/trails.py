"""Each team's members and attempts, with what mended copies and a regrade would make of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gradeline_sdk import Visibility
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..database import fetch
from ..id_sets import among, few, listed
from ..mends.effects import Effect, effects_in
from ..submissions.models import TeamMember, TeamStamp
from .attempts import attempts_of
from .choosing import Attempt
from .reckoning import Attempts

Substitutes = Mapping[int, tuple[int, float | None, float, bool]]
"""By submission id: another result's id, score, maximum, and whether it is provisional."""

MEMBER = TeamMember.team_id, TeamMember.assignment_id, TeamMember.user_id, TeamStamp.stamp
_OWN_TEAMS = select(TeamMember.team_id).where(
    TeamMember.assignment_id.in_(few("ids")), among(TeamMember.user_id, bindparam("user_ids"))
)
_OF_USERS = (
    select(*MEMBER)
    .outerjoin(TeamStamp, TeamStamp.team_id == TeamMember.team_id)
    .where(TeamMember.team_id.in_(_OWN_TEAMS.correlate(None)))
)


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
    rows = fetch(session, _OF_USERS, ids=list(assignment_ids), user_ids=listed(user_ids))
    return trails_from(session, assignment_ids, rows, scores, staff=staff)


def trails_from(
    session: Session,
    assignment_ids: Collection[int],
    rows: Sequence[Any],
    scores: Substitutes | None,
    *,
    staff: bool,
) -> list[Trail]:
    """`rows` has `MEMBER` for every member of some of those assignments' teams."""
    attempts = attempts_of(session, {row[0]: row[3] for row in rows})
    scores = scores or {}
    result_ids = {id: it[0] for id, it in scores.items()}
    mends = effects_in(session, assignment_ids, result_ids, staff=staff)
    trails: dict[int, Trail] = {}
    for team_id, assignment_id, user_id, _ in rows:
        if team_id in trails:
            trails[team_id].user_ids.append(user_id)
        else:
            trails[team_id] = Trail(team_id, assignment_id, [user_id], attempts[team_id])
    for id in trails if scores else trails.keys() & mends.keys():
        own, mended = trails[id].attempts, mends.get(id, {})
        if mended or any(each.id in scores for each in own):
            trails[id].attempts = Attempts(_altered(each, scores, mended) for each in own)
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
