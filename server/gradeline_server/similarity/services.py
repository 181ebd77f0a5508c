"""Asks for a comparison."""

from collections.abc import Collection

from sqlalchemy import Select, exists, select, update
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import log
from ..courses.models import Course, Member, Role
from ..courses.reach import gives_rights_to
from ..jobs import queue
from ..jobs.models import Job
from ..refusal import Refusal
from .models import SimilarityRun

COMPARE = "similarity"


def taught_by(user_id: int) -> Select[int]:
    """The ids of the assignments of which this user may read every submission."""
    return (
        select(Assignment.id)
        .join(Course, Course.id == Assignment.course_id)
        .join(Member, Member.course_id == Course.id)
        .where(gives_rights_to(user_id), Member.role == Role.INSTRUCTOR)
        .where(Course.deleted_at.is_(None))
    )


def earlier_choices(session: Session, assignment: Assignment, user_id: int) -> list[Assignment]:
    """The newest course first."""
    choices = select(Assignment).where(
        Assignment.id.in_(taught_by(user_id)), Assignment.course_id != assignment.course_id
    )
    return list(session.scalars(choices.order_by(Assignment.course_id.desc(), Assignment.id)))


def is_pending(session: Session, assignment_id: int) -> bool:
    job = exists().where(Job.kind == COMPARE, Job.subject_id == assignment_id)
    return bool(session.scalar(select(job)))


def request_run(
    session: Session, assignment: Assignment, earlier_ids: Collection[int], actor_id: int
) -> None:
    if is_pending(session, assignment.id):
        raise Refusal("A comparison is already under way. Start another when it has finished.")
    if not {*earlier_ids} <= {each.id for each in earlier_choices(session, assignment, actor_id)}:
        raise Refusal("You can include only assignments of other courses that you teach.")
    run = session.get(SimilarityRun, assignment.id) or SimilarityRun(assignment_id=assignment.id)
    run.earlier_ids, run.error = sorted({*earlier_ids}), None
    session.add(run)
    queue.add_bulk(session, COMPARE, [assignment.id])
    # Known to be slow, it never takes a slot in which students are graded.
    session.execute(update(Job).filter_by(kind=COMPARE, subject_id=assignment.id).values(slow=True))
    log(session, assignment, "assignment", "asked for a comparison of the submissions", actor_id)
