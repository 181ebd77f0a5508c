"""The manual part of many submissions' scores, computed on reading."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from threading import Lock
from typing import Any

from cachetools import LRUCache
from gradeline_sdk import Result
from sqlalchemy import Select, bindparam, case, func, select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import Assignment, AssignmentVersion
from ..database import fetch
from ..id_sets import among, listed
from ..mends.effects import Effect, effects_of
from ..submissions.models import StoredResult, Submission
from .arithmetic import Line, ManualTotal, Subtotal, lines_for, lines_of, sum_of
from .models import Category, Item, Kind, Mark, Sheet
from .progress import FLAGS, FOLLOWS_RELEASE
from .versions import manual_grading
from .waivers import points_back, points_back_beside

__all__ = ["Line", "ManualTotal", "subtotals_of", "totals_of", "unseen_sheets", "waived_in"]

_waived: LRUCache[tuple[object, ...], float] = LRUCache(50_000)
_waived_lock = Lock()
_POINTS = func.coalesce(Item.points, Mark.points)
_SUBTOTALS = (
    select(
        Mark.submission_id,
        Category.title,
        Category.cap,
        func.sum(case((_POINTS < 0, -_POINTS), else_=0.0)),
        func.sum(case((_POINTS > 0, _POINTS), else_=0.0)),
    )
    .outerjoin(Item, Item.id == Mark.item_id)
    .outerjoin(Category, Category.id == func.coalesce(Item.category_id, Mark.category_id))
    .where(
        among(Mark.submission_id, bindparam("ids")), ~Mark.deleted, ~Mark.set_aside, _POINTS != 0
    )
    .group_by(Mark.submission_id, Category.id)
    .order_by(Mark.submission_id, Category.id.nulls_last())
)


def totals_of(
    session: Session, submission_ids: Collection[int], results: Mapping[int, int] | None = None
) -> Mapping[int, ManualTotal]:
    """For staff: `ManualTotal.shown` gives a student's part. Every submission has one.

    `results` has ids of results that stand in for the current ones, by submission.
    """
    if not submission_ids:
        return {}
    chosen = {"result_ids": listed(results.values())} if results else {}
    rows = fetch(session, _facts(bool(results)), ids=listed(submission_ids), **chosen)
    finished, to_recount, mended = [], {}, []
    for id, result_id, _, waived_result_id, _, mend_id, is_finished, *_ in rows:
        if is_finished:
            finished.append(id)
            if mend_id:
                mended.append(id)
            if waived_result_id and (mend_id or waived_result_id != result_id):
                to_recount[id] = result_id
    mends = effects_of(session, mended, results or {}) if mended else {}
    subtotals, recounted = subtotals_of(session, finished), waived_in(session, to_recount, mends)

    @cache  # Most of a class shares a few totals.
    def total(
        digest: str, own: tuple[Subtotal, ...], waived: float, mend: Effect | None, *flags: bool
    ) -> ManualTotal:
        out_of, is_finished = manual_grading(session, digest)[0], flags[0]
        if not is_finished:
            return ManualTotal._make((out_of, (), 0, 0, *flags, None))
        lines = lines_for(mend) + lines_of(out_of, own)
        back = [Line("Waived findings", waived)] if waived else []
        return ManualTotal._make((out_of, (*lines, *back), sum_of(lines), waived, *flags, mend))

    return {
        id: total(
            digest, tuple(subtotals.get(id, ())), recounted.get(id, waived), mends.get(id), *flags
        )
        for id, _, digest, _, waived, _, *flags in rows
    }


def subtotals_of(session: Session, submission_ids: Collection[int]) -> dict[int, list[Subtotal]]:
    if not submission_ids:
        return {}
    found = defaultdict(list)
    for row in fetch(session, _SUBTOTALS, ids=listed(submission_ids)):
        found[row[0]].append(Subtotal._make(row[1:]))
    return found


def unseen_sheets(sheet: Sheet) -> Select[Sheet]:
    """The team's other sheets that changed since this one caught up, the oldest change first."""
    others = select(Sheet).where(
        Sheet.team_id == sheet.team_id,
        Sheet.submission_id != sheet.submission_id,
        Sheet.changed_at > sheet.caught_up_to
        if sheet.caught_up_to
        else Sheet.changed_at.is_not(None),
    )
    return others.order_by(Sheet.changed_at)


@cache
def _facts(has_substitutes: bool) -> Select[*tuple[Any, ...]]:
    """Its last columns are the flags of a `ManualTotal`, in their order."""
    query = select().select_from(Submission)
    result_id: Any = Submission.current_result_id
    version_id: Any = Submission.graded_version_id
    if has_substitutes:
        is_chosen = among(StoredResult.id, bindparam("result_ids"))
        query = query.outerjoin(
            StoredResult, is_chosen & (StoredResult.submission_id == Submission.id)
        )
        result_id = func.coalesce(StoredResult.id, result_id)
        version_id = func.coalesce(StoredResult.version_id, version_id)
    version_id = func.coalesce(version_id, Assignment.current_version_id)
    return (
        query.join(Assignment, Assignment.id == Submission.assignment_id)
        .join(AssignmentVersion, AssignmentVersion.id == version_id)
        .outerjoin(Sheet, Sheet.submission_id == Submission.id)
        .where(among(Submission.id, bindparam("ids")))
        .add_columns(
            Submission.id,
            result_id,
            AssignmentVersion.files_digest,
            Sheet.waived_result_id,
            Sheet.waived_points,
            Sheet.mend_id,
            *FLAGS,
            FOLLOWS_RELEASE,
        )
    )


def waived_in(
    session: Session, result_ids: Mapping[int, int], mends: Mapping[int, Effect]
) -> dict[int, float]:
    """For sheets that have a mended copy, or whose waivers were last counted in another result."""
    if not result_ids:
        return {}
    waivers: dict[int, list[Mark]] = defaultdict(list)
    own = select(Mark).where(Mark.submission_id.in_(result_ids), Mark.kind == Kind.WAIVER)
    for mark in session.scalars(own.where(~Mark.deleted).order_by(Mark.id)):
        waivers[mark.submission_id].append(mark)
    bodies = select(StoredResult.submission_id, StoredResult.body_digest)
    digests = dict(session.execute(bodies.where(StoredResult.id.in_(result_ids.values()))).all())
    keys = {
        id: (digest, mends.get(id), *((it.id, it.changed_at, it.revision) for it in waivers[id]))
        for id, digest in digests.items()
    }
    with _waived_lock:
        found = {id: _waived[key] for id, key in keys.items() if key in _waived}
    unknown = keys.keys() - found.keys()
    copies = {id: mends[id].body_digest for id in unknown & mends.keys() if mends[id].gain}
    contents = blobs.get_all(session, {*(digests[id] for id in unknown), *copies.values()})
    for id in unknown:
        result = Result.model_validate_json(contents[digests[id]])
        if id in copies:
            copy = Result.model_validate_json(contents[copies[id]])
            found[id] = points_back_beside(result, copy, mends[id].points, waivers[id])
        else:
            found[id] = points_back(result, waivers[id])
    with _waived_lock:
        _waived.update({keys[id]: found[id] for id in unknown})
    return found
