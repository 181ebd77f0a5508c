"""A cheap way to learn that the grades which students see may have changed."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..audit.models import AuditEntry
from ..submissions.models import Submission

CLOCK_SECONDS = 600


def stamp_of(session: Session, assignment: Assignment, now: datetime) -> str:
    """Poll this, and read the grades whenever it differs from the stamp taken before the last read.

    It changes at once with a submission, a result, a student's choice of attempt, and anything in
    the course's audit log. It also changes every `CLOCK_SECONDS`, for what leaves no trace here: a
    deadline that passes, or late days that are spent on another assignment.
    """
    logged = select(func.max(AuditEntry.id)).filter_by(course_id=assignment.course_id)
    sent = select(
        func.count(), func.max(Submission.current_result_id), func.max(Submission.chosen_at)
    ).where(Submission.assignment_id == assignment.id)
    parts = session.scalar(logged), *session.execute(sent).one()
    return " ".join(map(str, (*parts, int(now.timestamp()) // CLOCK_SECONDS)))
