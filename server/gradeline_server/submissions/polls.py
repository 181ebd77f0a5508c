"""Tells an author their place in the queue with one query, as hundreds keep asking for it.

It answers only in the plainest case, which the guard would surely let in. All others take the
guard's whole way, to the same reply.
"""

from typing import Any

from sqlalchemy import Integer, bindparam, exists, or_
from sqlalchemy.orm import Session

from ..assignments.models import Assignment, AssignmentVersion
from ..courses.models import Course, Member
from ..database import UtcDateTime, fetch
from ..deadlines.models import Override
from ..exams.models import Exam
from ..jobs.models import Job
from ..web.access import visit
from .models import Submission, TeamMember
from .services import FIRST_JOB

_NOW = bindparam("now", type_=UtcDateTime)
_CALLER = bindparam("user_id", type_=Integer)
_OWN_WAITING = (
    FIRST_JOB.add_columns(Submission.submitted_at, AssignmentVersion.max_score)
    .join_from(Job, Submission, Submission.id == Job.subject_id)
    .join(Assignment, Assignment.id == Submission.assignment_id)
    .join(AssignmentVersion, AssignmentVersion.id == Assignment.current_version_id)
    .join(Course, Course.id == Assignment.course_id)
    .where(
        Submission.current_result_id.is_(None),
        Submission.entered_by_id.is_(None),
        ~Submission.no_credit,
        exists().where(TeamMember.team_id == Submission.team_id, TeamMember.user_id == _CALLER),
        exists().where(Member.course_id == Course.id, Member.user_id == _CALLER, ~Member.is_held),
        Course.deleted_at.is_(None),
        or_(Assignment.opens_at.is_(None), Assignment.opens_at <= _NOW),
        ~exists().where(Override.assignment_id == Assignment.id, Override.opens_at > _NOW),
        ~exists().where(Exam.assignment_id == Assignment.id),
    )
)


def own_waiting(session: Session, submission_id: int) -> Any | None:
    """A row of `place`, `submitted_at` and `max_score`. It is for credit, and not sent by staff."""
    if visit().course_limit is not None:
        return None
    values = {"id": submission_id, "user_id": visit().user.id, "now": visit().arrived_at}
    return next(iter(fetch(session, _OWN_WAITING, **values)), None)
