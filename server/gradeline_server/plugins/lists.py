"""The queries behind the pages about plugins."""

from collections.abc import Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment, AssignmentVersion
from ..courses.models import Course, Member, Role
from ..courses.reach import gives_rights_to
from ..jobs import queue
from ..jobs.models import Job
from .checks import CHECK
from .models import Pin, PluginCheck, PluginShare, PluginVersion

CHECKS_LISTED = 5


def recent_checks(session: Session, course_id: int) -> Sequence[PluginCheck]:
    own = select(PluginCheck).filter_by(course_id=course_id)
    return session.scalars(own.order_by(PluginCheck.id.desc()).limit(CHECKS_LISTED)).all()


def place_of(session: Session, check: PluginCheck) -> int:
    """Its place in the queue, or 0 once a worker has taken it."""
    job = session.scalar(select(Job).filter_by(kind=CHECK, subject_id=check.id))
    return queue.place(session, job) if job and not job.token else 0


def assignments_using(session: Session, course_id: int, version_id: int) -> Sequence[Assignment]:
    """In any of their versions."""
    pinning = select(AssignmentVersion.assignment_id).join(Pin)
    using = Assignment.id.in_(pinning.where(Pin.plugin_version_id == version_id))
    own = select(Assignment).filter_by(course_id=course_id)
    return session.scalars(own.where(using).order_by(Assignment.id)).all()


def shared_with(session: Session, plugin_id: int) -> Sequence[Course]:
    courses = select(Course).join(PluginShare).where(PluginShare.plugin_id == plugin_id)
    return session.scalars(courses.order_by(Course.id)).all()


def taught_by(session: Session, user_id: int) -> Sequence[Course]:
    courses = select(Course).join(Member).where(Course.deleted_at.is_(None))
    taught = courses.where(gives_rights_to(user_id), Member.role == Role.INSTRUCTOR)
    return session.scalars(taught.order_by(Course.id.desc())).all()


def every_version() -> Select[PluginVersion]:
    return select(PluginVersion).order_by(PluginVersion.published.desc(), PluginVersion.id.desc())
