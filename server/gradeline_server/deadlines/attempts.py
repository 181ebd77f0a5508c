"""Loads teams' attempts, and keeps them for the next reading: a class has many thousands.

They are never stale. Every reading has the database stamp each team with all that can change in
its submissions, and kept attempts serve only for the very stamp that they were loaded with. A
result never changes, so its id stands for it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Pool, Select, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session, aliased
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from ..id_sets import among
from ..submissions.models import StoredResult, Submission, TeamMember
from .choosing import Attempt
from .reckoning import Attempts

MAX_KEPT = 60_000
"""Attempts, in each process. They take about 1 kB each."""
NOTHING = None, Attempts()

_OWN = aliased(Submission)


class _Format(FunctionElement[str]):
    inherit_cache = True


@compiles(_Format)
def _format(call: _Format, compiler: SQLCompiler, **options: Any) -> str:
    name = "printf" if compiler.dialect.name == "sqlite" else "format"
    return f"{name}({compiler.process(call.clauses, **options)})"


def _stamp(of: type[Submission]) -> ColumnElement[str]:
    """Keep to the columns of the index `ix_submissions_stamp`."""
    ids = of.id, of.number, of.current_result_id, of.entered_by_id
    columns = *ids, of.submitted_at, of.chosen_at, of.no_credit
    return _Format("/".join(["%s"] * len(columns)), *columns)


STAMP = (
    select(func.aggregate_strings(_stamp(_OWN), ","))
    .where(_OWN.team_id == TeamMember.team_id)
    .scalar_subquery()
)
"""That of a `TeamMember`'s team. None if it has no submissions."""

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
_STAMPED_ATTEMPTS = _ATTEMPTS.add_columns(_stamp(Submission))


class _Shelf:
    """Threads share it without a lock, as a race can only lose what is kept."""

    def __init__(self) -> None:
        self._by_team: dict[int, tuple[str | None, Attempts]] = {}
        self._size = 0

    def matching(self, stamps: Mapping[int, str | None]) -> dict[int, Attempts]:
        kept = self._by_team
        return {
            id: known[1]
            for id, stamp in stamps.items()
            if (known := kept.get(id, NOTHING))[0] == stamp
        }

    def keep(self, team_id: int, stamp: str, attempts: Attempts) -> None:
        if self._size > MAX_KEPT:
            self._by_team, self._size = {}, 0
        self._size += len(attempts) - len(self._by_team.get(team_id, NOTHING)[1])
        self._by_team[team_id] = stamp, attempts


_shelves: WeakKeyDictionary[Pool, _Shelf] = WeakKeyDictionary()


def attempts_of(session: Session, stamps: Mapping[int, str | None]) -> dict[int, Attempts]:
    """Both are by team."""
    connection = session.connection()
    shelf = _shelves.setdefault(connection.engine.pool, _Shelf())
    found = shelf.matching(stamps)
    unknown = stamps.keys() - found.keys()
    rows = _by_team(session, _STAMPED_ATTEMPTS, unknown)
    # A write may yet be undone, and the ids of its results given to others.
    is_committed = connection.get_execution_options().get("isolation_level") == "AUTOCOMMIT"
    for id in unknown:
        own, stamp = rows[id], stamps[id] or ""
        found[id] = Attempts([Attempt(*row[1:-1]) for row in own])
        if is_committed and {row[-1] for row in own} == set(stamp.split(",")):
            shelf.keep(id, stamp, found[id])
    return found


def attempts_once(session: Session, team_ids: Collection[int]) -> dict[int, Attempts]:
    """By team, for more than could be kept."""
    rows = _by_team(session, _ATTEMPTS, team_ids)
    return {id: Attempts([Attempt(*row[1:]) for row in rows[id]]) for id in team_ids}


def _by_team(
    session: Session, query: Select[*tuple[Any, ...]], team_ids: Collection[int]
) -> dict[int, list[Any]]:
    rows = defaultdict(list)
    for row in session.connection().execute(query.where(among(Submission.team_id, team_ids))).all():
        rows[row[0]].append(row)
    return rows
