"""Reads students' sittings of an exam."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..deadlines.disclosure import shows_after_due
from ..deadlines.schedule import Schedule
from ..deadlines.schedules import Calendar
from .models import Exam, ExamStart
from .rules import Sitting


def sitting_of(session: Session, assignment: Assignment, user_id: int, now: datetime) -> Sitting:
    """The settings bind a student until their own time is over, and nobody else's is left."""
    exam = session.get(Exam, assignment.id)
    if exam is None:
        return Sitting(now)
    calendar = Calendar(session, [assignment])
    sitting = sittings_of(session, calendar, exam, [user_id], now)[user_id]
    is_over = sitting.is_finished and shows_after_due(calendar, assignment, now)
    return Sitting(now) if is_over else sitting


def sittings_of(
    session: Session, calendar: Calendar, exam: Exam, user_ids: Collection[int], now: datetime
) -> dict[int, Sitting]:
    """By user, whether or not the exam is over."""
    schedules = calendar.of_teams(user_ids)
    started = select(ExamStart).where(
        ExamStart.assignment_id == exam.assignment_id, ExamStart.user_id.in_(user_ids)
    )
    starts = {each.user_id: each for each in session.scalars(started)}
    found = {}
    for user_id in user_ids:
        schedule, start = schedules[exam.assignment_id, user_id], starts.get(user_id)
        minutes = exam.time_limit_minutes
        found[user_id] = Sitting(
            now,
            tuple(exam.address_ranges),
            exam.editor_only,
            exam.no_paste,
            allowed_time(schedule, minutes, start.added_minutes if start else 0)
            if minutes
            else None,
            start.started_at if start else None,
            schedule.closes_at,
        )
    return found


def allowed_time(schedule: Schedule, limit_minutes: int, added_minutes: int) -> timedelta:
    return schedule.stretched(timedelta(minutes=limit_minutes)) + timedelta(minutes=added_minutes)
