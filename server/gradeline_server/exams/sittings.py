"""Reads a student's sitting of an exam."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from .models import Exam, ExamStart
from .rules import Sitting


def sitting_of(session: Session, assignment: Assignment, user_id: int, now: datetime) -> Sitting:
    exam = session.get(Exam, assignment.id)
    if exam is None:
        return Sitting(now)
    start = session.get(ExamStart, (assignment.id, user_id))
    minutes = exam.time_limit_minutes
    return Sitting(
        now,
        tuple(exam.address_ranges),
        exam.editor_only,
        exam.no_paste,
        timedelta(minutes=minutes) if minutes else None,
        start.started_at if start else None,
    )
