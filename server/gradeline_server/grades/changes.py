"""A cheap way to learn that the grades which students see may have changed."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..audit.models import AuditEntry
from ..submissions.models import Submission

CLOCK_SECONDS = 600
"""A grade that changes only because a deadline passes is noticed within this time."""


def stamp_of(session: Session, course_id: int, now: datetime) -> str:
    """While this stays the same, so do the course's grades. Read it before reading them.

    It covers a whole course, as late days spent on one assignment can change a grade in another.
    All that staff do to a grade is in the audit log, and so is a regrade that changes a score.
    """
    logged = select(func.max(AuditEntry.id)).filter_by(course_id=course_id)
    in_course = select(Assignment.id).filter_by(course_id=course_id)
    graded = select(func.count(Submission.graded_version_id), func.count()).where(
        Submission.assignment_id.in_(in_course)
    )
    parts = session.scalar(logged), *session.execute(graded).one()
    return "-".join(map(str, (*parts, int(now.timestamp()) // CLOCK_SECONDS)))
