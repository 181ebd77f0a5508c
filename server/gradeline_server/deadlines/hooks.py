"""How another feature takes part: it has a module `limits.py`, with either of these functions.

    def ends(session, assignments, schedules) -> Mapping[tuple[int, int], datetime]

An earlier close for some of the schedules, which are keyed by assignment id and user id. It gets
thousands at once, so its number of queries must not depend on theirs.

    def admit(session, entry: Entry) -> None

Raises Refusal to turn an upload away. It runs inside the write that would store it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..discovery import functions_named
from .schedule import Schedule

Key = tuple[int, int]
"""An assignment's id, and a user's."""


@dataclass(frozen=True)
class Entry:
    """A student's upload, about to be stored. Those that staff send pass no limit."""

    assignment: Assignment
    user_id: int
    arrived_at: datetime
    from_editor: bool = False
    no_credit: bool = False


def narrowed(
    session: Session, assignments: Collection[Assignment], schedules: Mapping[Key, Schedule]
) -> dict[Key, Schedule]:
    found = dict(schedules)
    for ends in functions_named("limits", "ends"):
        for key, end in ends(session, assignments, schedules).items():
            found[key] = found[key].ending_by(end)
    return found


def admit(session: Session, entry: Entry) -> None:
    for check in functions_named("limits", "admit"):
        check(session, entry)
