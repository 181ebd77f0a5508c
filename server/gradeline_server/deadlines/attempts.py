"""Loads teams' attempts, and keeps them for the next reading: a class has many thousands.

They are never stale. Every reading gets each team's `TeamStamp`, and kept attempts serve only for
the very stamp that was read before they were loaded. A result never changes.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from math import ceil
from operator import itemgetter
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Pool, bindparam, select
from sqlalchemy.orm import Session

from ..database import fetch
from ..id_sets import among, listed
from ..submissions.models import StoredResult, Submission
from .choosing import Attempt
from .reckoning import Attempts

MAX_KEPT = 250_000
"""Attempts, in each process. They take about 500 bytes each."""
MIN_TEAMS_PER_QUERY, MAX_QUERIES = 250, 8
"""A class is loaded in parts: rows take more memory than attempts, and writers wait for a read."""
NOTHING = None, Attempts()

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
    .where(among(Submission.team_id, bindparam("team_ids")))
    .order_by(Submission.team_id, Submission.number)
)


class _Shelf:
    def __init__(self) -> None:
        self._by_team: dict[int, tuple[int | None, Attempts]] = {}
        self._size = 0
        self._changing = Lock()

    def matching(self, stamps: Mapping[int, int | None]) -> dict[int, Attempts]:
        kept = self._by_team
        return {
            id: known[1]
            for id, stamp in stamps.items()
            if (known := kept.get(id, NOTHING))[0] == stamp
        }

    def keep(self, loaded: Mapping[int, Attempts], stamps: Mapping[int, int | None]) -> None:
        """Those that were loaded longest ago make room."""
        with self._changing:
            for id, attempts in loaded.items():
                self._size += len(attempts) - len(self._by_team.pop(id, NOTHING)[1])
                self._by_team[id] = stamps[id], attempts
            while self._size > MAX_KEPT:
                for id in list(islice(self._by_team, 1 + len(self._by_team) // 10)):
                    self._size -= len(self._by_team.pop(id)[1])


_shelves: WeakKeyDictionary[Pool, _Shelf] = WeakKeyDictionary()


def attempts_of(session: Session, stamps: Mapping[int, int | None]) -> dict[int, Attempts]:
    """Both are by team. One that has no stamp has never had a submission."""
    pool = session.connection().engine.pool
    shelf = _shelves.get(pool) or _shelves.setdefault(pool, _Shelf())
    found = shelf.matching(stamps)
    unknown = [id for id in stamps if id not in found]
    loaded = dict.fromkeys(unknown, NOTHING[1]) | dict(_load(session, unknown))
    shelf.keep({id: each for id, each in loaded.items() if stamps[id] is not None}, stamps)
    return found | loaded


def _load(session: Session, team_ids: list[int]) -> Iterator[tuple[int, Attempts]]:
    outcomes: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    shared = outcomes.setdefault  # Most attempts can share their status and score with others.
    step = max(MIN_TEAMS_PER_QUERY, ceil(len(team_ids) / MAX_QUERIES))
    for at in range(0, len(team_ids) or 1, step):
        found = fetch(session, _ATTEMPTS, team_ids=listed(team_ids[at : at + step]))
        for id, rows in groupby(found, itemgetter(0)):
            yield id, Attempts([Attempt(*row[1:4], *shared(it := row[4:], it)) for row in rows])
