"""What an exam adds to the deadlines' rules."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..database import fetch
from ..deadlines.hooks import Entry, Key
from ..deadlines.schedule import Schedule
from ..id_sets import among, few, listed
from .models import Exam, ExamStart
from .rules import GRACE
from .sittings import allowed_time, sitting_of

_STARTS = (
    select(
        ExamStart.assignment_id,
        ExamStart.user_id,
        ExamStart.started_at,
        ExamStart.added_minutes,
        Exam.time_limit_minutes,
    )
    .join(Exam, Exam.assignment_id == ExamStart.assignment_id)
    .where(ExamStart.assignment_id.in_(few("ids")), among(ExamStart.user_id, bindparam("user_ids")))
)


def ends(
    session: Session, assignments: Collection[Assignment], schedules: Mapping[Key, Schedule]
) -> Mapping[Key, datetime]:
    user_ids = listed({user_id for _, user_id in schedules})
    starts = fetch(session, _STARTS, ids=[each.id for each in assignments], user_ids=user_ids)
    return {
        (id, user_id): started_at + allowed_time(schedules[id, user_id], limit, added) + GRACE
        for id, user_id, started_at, added, limit in starts
        if limit and (id, user_id) in schedules
    }


def admit(session: Session, entry: Entry) -> None:
    sitting = sitting_of(session, entry.assignment, entry.user_id, entry.arrived_at)
    sitting.admit(entry.assignment.course.time_zone, from_editor=entry.from_editor)
