"""Copies submissions for those who leave a team, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, func, insert, select, update
from sqlalchemy.orm import Session

from ..dashboard.models import ResultFacts
from ..database import Base
from ..id_sets import among
from ..jobs import queue
from ..marking.models import Mark, Sheet
from ..mends.models import Mend, MendResult
from ..regrade_requests.models import RegradeRequest
from ..regrading.models import Outcome, Regrade, RegradeItem, State
from ..regrading.services import REGRADE
from ..submissions.models import StoredResult, Submission
from ..submissions.services import GRADE
from .models import SoloSubmission

Row = dict[str, Any]
ResultIds = Mapping[int, Mapping[int, int]]
"""By the id of a submission's copy: from each of the original's results to its own."""

ITEM_RESULTS = ("old_result_id", "new_result_id")


def copy_submissions(session: Session, copies: Sequence[Row], team_ids: Collection[int]) -> None:
    """With their results and marks, so that each gives the grade of its original."""
    here = Submission.team_id.in_(team_ids)
    ids = select(Submission.id).where(here)
    originals = {it["id"]: it for it in _rows(session, Submission, here)}
    insert_rows(session, Submission, (originals[it["id"]] | it for it in copies))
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

    # A regrade that can still be applied or undone must reach the copies too.
    undecided = select(Regrade.id).where(Regrade.state.in_([State.PREVIEW, State.APPLIED]))
    items = copied(
        RegradeItem, RegradeItem.submission_id.in_(ids) & RegradeItem.regrade_id.in_(undecided)
    )
    current = {id: originals[of]["current_result_id"] for of in copy_ids for id in copy_ids[of]}
    wanted = {*current.values(), *(it[name] for it in items for name in ITEM_RESULTS)} - {None}
    result_ids = _copy_results(session, copied(StoredResult, among(StoredResult.id, wanted)), ids)
    if changes := [
        {"id": id, "current_result_id": result_ids[id][old]} for id, old in current.items() if old
    ]:
        session.execute(update(Submission), changes)
    queue.add_bulk(session, GRADE, sorted(id for id, old in current.items() if not old))
    _copy_regrade_items(session, items, result_ids)
    insert_rows(
        session, SoloSubmission, copied(SoloSubmission, SoloSubmission.submission_id.in_(ids))
    )
    sheets = copied(Sheet, Sheet.submission_id.in_(ids))
    for sheet in sheets:
        id = sheet["submission_id"]
        sheet["team_id"] = team_of[id]
        if own := result_ids[id].get(sheet["waived_result_id"]):
            sheet["waived_result_id"] = own
    _copy_mends(session, [each for each in sheets if each["mend_id"]], result_ids)
    insert_rows(session, Sheet, sheets)
    insert_rows(
        session, RegradeRequest, copied(RegradeRequest, RegradeRequest.submission_id.in_(ids))
    )
    marks = copied(Mark, Mark.submission_id.in_(ids))
    insert_rows(session, Mark, (it | {"origin_id": it["origin_id"] or it["id"]} for it in marks))


def _copy_results(session: Session, results: Sequence[Row], ids: Select[int]) -> ResultIds:
    """With their facts. `ids` selects at least the submissions that they are for."""
    results = sorted(results, key=lambda it: it["id"])
    insert_rows(session, StoredResult, results)
    stored = select(StoredResult.submission_id, StoredResult.id).order_by(StoredResult.id)
    in_order = defaultdict(list)
    for id, result_id in session.execute(stored.where(StoredResult.submission_id.in_(ids))):
        in_order[id].append(result_id)
    result_ids: dict[int, dict[int, int]] = defaultdict(dict)
    for each in results:
        result_ids[each["submission_id"]][each["id"]] = in_order[each["submission_id"]].pop(0)
    known = among(ResultFacts.result_id, {each["id"] for each in results})
    facts = {each["result_id"]: each for each in _rows(session, ResultFacts, known)}
    pairs = (pair for each in result_ids.values() for pair in each.items())
    own = (facts[old] | {"result_id": new} for old, new in pairs if old in facts)
    insert_rows(session, ResultFacts, own)
    return result_ids


def _copy_regrade_items(session: Session, items: Sequence[Row], result_ids: ResultIds) -> None:
    if not items:
        return
    for item in items:
        item |= {name: result_ids[item["submission_id"]].get(item[name]) for name in ITEM_RESULTS}
    insert_rows(session, RegradeItem, items)
    own = among(RegradeItem.submission_id, {it["submission_id"] for it in items})
    regrade_ids = {it["regrade_id"] for it in items}
    waiting = select(RegradeItem.id).where(own, RegradeItem.regrade_id.in_(regrade_ids))
    waiting = waiting.filter_by(outcome=Outcome.WAITING)
    queue.add_bulk(session, REGRADE, session.scalars(waiting).all())
    count = select(func.count()).where(RegradeItem.regrade_id == Regrade.id).scalar_subquery()
    regrades = update(Regrade).where(Regrade.id.in_(regrade_ids))
    session.execute(regrades.values(submission_count=count))


def _copy_mends(session: Session, sheets: Sequence[Row], result_ids: ResultIds) -> None:
    """Points each of these sheets at a mended copy of its own."""
    if not sheets:
        return
    used, ids = ([each[name] for each in sheets] for name in ("mend_id", "submission_id"))
    mends = {it["id"]: it for it in _rows(session, Mend, Mend.id.in_(used))}
    insert_rows(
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
        for old, new in result_ids[id].items():
            if result := results.get((sheet["mend_id"], old)):
                copies.append(result | {"mend_id": mend_ids[id], "result_id": new})
        sheet["mend_id"] = mend_ids[id]
    insert_rows(session, MendResult, copies)


def _rows(session: Session, table: type[Base], condition: ColumnElement[bool]) -> list[Row]:
    found = session.execute(select(table.__table__).where(condition))
    return [dict(each) for each in found.mappings()]


def insert_rows(session: Session, table: type[Base], rows: Iterable[Row]) -> None:
    """Each gets an `id` of its own."""
    if new := [{name: it for name, it in row.items() if name != "id"} for row in rows]:
        session.execute(insert(table).execution_options(render_nulls=True), new)
