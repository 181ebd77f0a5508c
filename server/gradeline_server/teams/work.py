"""Moves and copies submissions between teams, in a constant number of queries. None is deleted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ..database import utc_now
from ..marking.models import Sheet
from ..submissions.models import Submission
from .copies import Row, copy_submissions, insert_rows
from .models import SoloSubmission
from .plans import NewTeam


class Sent(NamedTuple):
    """A submission. They sort in the order of time."""

    submitted_at: datetime
    id: int
    team_id: int
    submitter_id: int
    files_digest: str
    owner_id: int | None
    """Who had made it alone, if anyone."""


def follow(
    session: Session,
    teams: Mapping[int, NewTeam],
    old_teams: Mapping[int, Sequence[int]],
    *,
    leavers_keep_work: bool,
) -> None:
    """Gives the new teams, by id, their submissions, numbered from 1 in the order of time."""
    old_ids = [old_id for team in teams.values() for old_id in team.inherits]
    _note_solos(session, {id: old_teams[id][0] for id in old_ids if len(old_teams[id]) == 1})
    of_old = Submission.team_id.in_(old_ids)
    columns = (getattr(Submission, name) for name in Sent._fields[:-1])
    rows = select(*columns, SoloSubmission.user_id).outerjoin(SoloSubmission).where(of_old)
    places = _places(teams, list(map(Sent._make, session.execute(rows))), leavers_keep_work)
    moves: list[Row] = []
    copies: list[Row] = []
    for team_id, submissions in places.items():
        for number, (sent, is_copy) in enumerate(sorted(submissions), 1):
            place = {"id": sent.id, "team_id": team_id, "number": number}
            (copies if is_copy else moves).append(place)
    if not moves:
        return
    marked = select(Sheet.submission_id, Sheet.changed_at).where(Sheet.team_id.in_(old_ids))
    changed_at = {id: at for id, at in session.execute(marked) if at}
    # Numbers are unique at every moment, so they pass through ones that nobody has.
    session.execute(update(Submission).where(of_old).values(number=-Submission.id))
    session.execute(update(Submission), moves)
    team_id_now = select(Submission.team_id).where(Submission.id == Sheet.submission_id)
    sheets = update(Sheet).where(Sheet.team_id.in_(old_ids))
    session.execute(sheets.values(team_id=team_id_now.scalar_subquery()))
    if copies:
        copy_submissions(session, copies, places.keys())
    _ask_for_another_look(session, teams, places, changed_at)


def _ask_for_another_look(
    session: Session,
    teams: Mapping[int, NewTeam],
    places: Mapping[int, Sequence[tuple[Sent, bool]]],
    changed_at: Mapping[int, datetime],
) -> None:
    """Where marks from two teams meet, no sheet has seen the other's, however old they are.

    `changed_at` has the submissions that are marked.
    """
    marked = {
        team_id: [sent for sent, _ in submissions if sent.id in changed_at]
        for team_id, submissions in places.items()
    }
    merged = {id for id in teams if len({sent.team_id for sent in marked.get(id, ())}) > 1}
    # A twin from an earlier split stays behind, but not the marks that it has had since.
    twins: list[Row] = [
        {"submission_id": sent.id, "team_id": id}
        for id, team in teams.items()
        for old_id in set(team.inherits) - teams.keys()
        for sent in marked.get(old_id, ())
        if all(changed_at[sent.id] != changed_at[other.id] for other in marked.get(id, ()))
    ]
    if twins:
        session.execute(update(Sheet), twins)
    if merged := merged | {each["team_id"] for each in twins}:
        sheets = update(Sheet).where(Sheet.team_id.in_(merged), Sheet.changed_at.is_not(None))
        session.execute(sheets.values(changed_at=utc_now()))


def _note_solos(session: Session, owner_ids: Mapping[int, int]) -> None:
    """`owner_ids` has the only member of each team of one."""
    own = select(Submission.id, Submission.team_id).where(Submission.team_id.in_(owner_ids))
    noted = SoloSubmission.submission_id.in_(own.with_only_columns(Submission.id))
    session.execute(delete(SoloSubmission).where(noted))
    rows = [{"submission_id": id, "user_id": owner_ids[team]} for id, team in session.execute(own)]
    insert_rows(session, SoloSubmission, rows)


def _places(
    teams: Mapping[int, NewTeam], submissions: Sequence[Sent], leavers_keep_work: bool
) -> dict[int, list[tuple[Sent, bool]]]:
    """What each team is to have, and whether as a copy."""
    of_team = defaultdict(list)
    for each in submissions:
        of_team[each.team_id].append(each)
    bound_for = {
        each.id: team_id
        for team_id, team in teams.items()
        for old_id in team.inherits
        for each in of_team[old_id]
    }
    taken = {
        each.id: team_id
        for team_id, team in teams.items()
        for old_id in team.leaves
        for each in of_team[old_id]
        if not leavers_keep_work and each.owner_id in team.user_ids
    }
    bound_for |= taken
    wanted = [(bound_for[each.id], each, False) for each in submissions]
    wanted.sort(key=lambda it: (it[0] != it[1].team_id, it[1].id))
    wanted += (
        (team_id, each, True)
        for team_id, team in teams.items()
        for old_id in (*team.shares, *(team.leaves if leavers_keep_work else ()))
        for each in of_team[old_id]
        if each.id not in taken
    )
    places, present = defaultdict(list), set()
    for team_id, each, is_copy in wanted:
        # One that the team has already, from an earlier split, would cost a second attempt.
        identity = (team_id, each.submitter_id, each.submitted_at, each.files_digest)
        if identity not in present:
            places[team_id].append((each, is_copy))
        elif not is_copy:
            places[each.team_id].append((each, False))
        present.add(identity)
    return places
