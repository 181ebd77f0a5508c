"""Moves and copies submissions between teams, in a constant number of queries. None is deleted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select, update
from sqlalchemy.orm import Session

from ..dashboard.models import ResultFacts
from ..database import Base
from ..jobs import queue
from ..marking.models import Mark, Sheet
from ..mends.models import Mend, MendResult
from ..regrade_requests.models import RegradeRequest
from ..submissions.models import StoredResult, Submission
from ..submissions.services import GRADE
from .models import SoloSubmission
from .plans import NewTeam

Row = dict[str, Any]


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
    # Numbers are unique at every moment, so they pass through ones that nobody has.
    session.execute(update(Submission).where(of_old).values(number=-Submission.id))
    session.execute(update(Submission), moves)
    team_id_now = select(Submission.team_id).where(Submission.id == Sheet.submission_id)
    sheets = update(Sheet).where(Sheet.team_id.in_(old_ids))
    session.execute(sheets.values(team_id=team_id_now.scalar_subquery()))
    if copies:
        _copy(session, copies, places.keys())


def _note_solos(session: Session, owner_ids: Mapping[int, int]) -> None:
    """`owner_ids` has the only member of each team of one."""
    own = select(Submission.id, Submission.team_id).where(Submission.team_id.in_(owner_ids))
    noted = SoloSubmission.submission_id.in_(own.with_only_columns(Submission.id))
    session.execute(delete(SoloSubmission).where(noted))
    rows = [{"submission_id": id, "user_id": owner_ids[team]} for id, team in session.execute(own)]
    _insert(session, SoloSubmission, rows)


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


def _copy(session: Session, copies: Sequence[Row], team_ids: Collection[int]) -> None:
    """With their results and marks, so that each gives the grade of its original."""
    here = Submission.team_id.in_(team_ids)
    ids = select(Submission.id).where(here)
    originals = {it["id"]: it for it in _rows(session, Submission, here)}
    _insert(session, Submission, (originals[it["id"]] | it for it in copies))
    placed = select(Submission.team_id, Submission.number, Submission.id).where(here)
    id_at = {(team_id, number): id for team_id, number, id in session.execute(placed)}
    copy_ids, team_of = defaultdict(list), {}
    for each in copies:
        copy_id = id_at[each["team_id"], each["number"]]
        copy_ids[each["id"]].append(copy_id)
        team_of[copy_id] = each["team_id"]

    def copied(table: Any, condition: ColumnElement[bool]) -> list[Row]:
        rows = _rows(session, table, condition)
        return [it | {"submission_id": id} for it in rows for id in copy_ids[it["submission_id"]]]

    current = ids.with_only_columns(Submission.current_result_id)
    results = copied(StoredResult, StoredResult.id.in_(current))
    _insert(session, StoredResult, results)
    stored = select(StoredResult.submission_id, StoredResult.id)
    new_ids = dict(session.execute(stored.where(StoredResult.submission_id.in_(ids))).all())
    old_ids = {each["submission_id"]: each["id"] for each in results}
    if results:
        changes = [{"id": id, "current_result_id": new_ids[id]} for id in old_ids]
        session.execute(update(Submission), changes)
    queue.add_bulk(session, GRADE, sorted(team_of.keys() - old_ids.keys()))

    known = ResultFacts.result_id.in_(current)
    facts = {each["result_id"]: each for each in _rows(session, ResultFacts, known)}
    _insert(
        session,
        ResultFacts,
        (facts[old] | {"result_id": new_ids[id]} for id, old in old_ids.items() if old in facts),
    )
    _insert(session, SoloSubmission, copied(SoloSubmission, SoloSubmission.submission_id.in_(ids)))
    sheets = copied(Sheet, Sheet.submission_id.in_(ids))
    for sheet in sheets:
        id = sheet["submission_id"]
        sheet["team_id"] = team_of[id]
        if id in old_ids and sheet["waived_result_id"] == old_ids[id]:
            sheet["waived_result_id"] = new_ids[id]
    _copy_mends(session, [each for each in sheets if each["mend_id"]], old_ids, new_ids)
    _insert(session, Sheet, sheets)
    _insert(session, RegradeRequest, copied(RegradeRequest, RegradeRequest.submission_id.in_(ids)))
    marks = copied(Mark, Mark.submission_id.in_(ids))
    _insert(session, Mark, (it | {"origin_id": it["origin_id"] or it["id"]} for it in marks))


def _copy_mends(
    session: Session, sheets: Sequence[Row], old_ids: Mapping[int, int], new_ids: Mapping[int, int]
) -> None:
    """Points each of these sheets at a mended copy of its own. The ids are results', by sheet."""
    if not sheets:
        return
    used, ids = ([each[name] for each in sheets] for name in ("mend_id", "submission_id"))
    mends = {it["id"]: it for it in _rows(session, Mend, Mend.id.in_(used))}
    _insert(
        session,
        Mend,
        (mends[old] | {"submission_id": id} for old, id in zip(used, ids, strict=True)),
    )
    made = select(Mend.submission_id, Mend.id).where(Mend.submission_id.in_(ids))
    mend_ids = dict(session.execute(made).all())
    graded = _rows(session, MendResult, MendResult.mend_id.in_(used))
    results = {(it["mend_id"], it["result_id"]): it for it in graded}
    copies = []
    for sheet in sheets:
        id = sheet["submission_id"]
        if result := results.get((sheet["mend_id"], old_ids[id])):
            copies.append(result | {"mend_id": mend_ids[id], "result_id": new_ids[id]})
        sheet["mend_id"] = mend_ids[id]
    _insert(session, MendResult, copies)


def _rows(session: Session, table: type[Base], condition: ColumnElement[bool]) -> list[Row]:
    found = session.execute(select(table.__table__).where(condition))
    return [dict(each) for each in found.mappings()]


def _insert(session: Session, table: type[Base], rows: Iterable[Row]) -> None:
    """Each gets an `id` of its own."""
    if new := [{name: it for name, it in row.items() if name != "id"} for row in rows]:
        session.execute(insert(table).execution_options(render_nulls=True), new)
