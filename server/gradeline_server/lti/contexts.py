"""Which course and which assignment a launch means, and where their grades go."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..audit.services import record
from ..courses.models import Course, Role
from ..courses.services import role_in
from ..database import utc_now
from ..refusal import Refusal
from . import tickets
from .messages import Launch
from .models import Context, Enrolment, GradeColumn, Score


def context_of(session: Session, launch: Launch) -> Context | None:
    """None until an instructor has linked it, and while its course is deleted."""
    context = _stored(session, launch)
    return None if context is None or context.course.deleted_at else context


def link(session: Session, launch: Launch, code: str) -> Context:
    """It takes an instructor on each side: one who launched, and one who made the code."""
    if launch.role is not Role.INSTRUCTOR or context_of(session, launch):
        raise Refusal(tickets.START_AGAIN)
    facts = tickets.use(session, tickets.Kind.CODE, code.strip())
    course, maker = session.get_one(Course, facts["course"]), session.get_one(User, facts["maker"])
    is_entitled = role_in(session, course, maker) is Role.INSTRUCTOR and not maker.is_suspended
    if course.deleted_at or course.archived or not is_entitled:
        raise Refusal(tickets.Kind.CODE.refusal)
    if old := _stored(session, launch):
        unlink(session, old.id, actor_id=maker.id)
    context = Context(
        platform_id=launch.platform_id,
        deployment_id=launch.deployment_id,
        lms_id=launch.lms_course_id,
        course_id=course.id,
        title=launch.lms_course_id[:200],
        sync_at=utc_now(),
    )
    session.add(context)
    session.flush()
    refresh(context, launch)
    text = f"Linked the course to {context.title} in {context.platform.title}."
    record(session, "course", text, actor_id=maker.id, course_id=course.id)
    return context


def refresh(context: Context, launch: Launch) -> None:
    context.title = launch.course_title[:200] or context.title
    if launch.roster_url and not context.roster_url:
        context.sync_at = utc_now()
    context.roster_url = launch.roster_url or context.roster_url
    context.columns_url = launch.columns_url or context.columns_url


def unlink(session: Session, context_id: int, *, actor_id: int) -> None:
    """Members stay, and so do the grades that the LMS has."""
    context = session.get_one(Context, context_id)
    for column in session.scalars(select(GradeColumn).filter_by(context_id=context.id)).all():
        drop_column(session, column)
    session.execute(delete(Enrolment).filter_by(context_id=context.id))
    text = f"Unlinked the course from {context.title} in {context.platform.title}."
    record(session, "course", text, actor_id=actor_id, course_id=context.course_id)
    session.delete(context)
    session.flush()


def assignment_meant(session: Session, context: Context, given_id: str) -> Assignment | None:
    """A link that was copied from an earlier term means this course's assignment of that title."""
    is_id = given_id.isascii() and given_id.isdigit() and len(given_id) < 10
    named = session.get(Assignment, int(given_id)) if is_id else None
    if named is None or named.course_id == context.course_id:
        return named
    own = session.scalars(select(Assignment).filter_by(course_id=context.course_id))
    alike = [each for each in own if each.current_version.title == named.current_version.title]
    return alike[0] if len(alike) == 1 else None


def note_column(session: Session, context: Context, assignment: Assignment, url: str) -> None:
    column = session.scalar(select(GradeColumn).filter_by(context_id=context.id, url=url))
    if column is None:
        session.add(GradeColumn(context_id=context.id, assignment_id=assignment.id, url=url))
    elif column.assignment_id != assignment.id:
        column.assignment_id, column.stamp = assignment.id, ""


def drop_column(session: Session, column: GradeColumn) -> None:
    session.execute(delete(Score).filter_by(column_id=column.id))
    session.delete(column)
    session.flush()


def _stored(session: Session, launch: Launch) -> Context | None:
    place = {"platform_id": launch.platform_id, "deployment_id": launch.deployment_id}
    return session.scalar(select(Context).filter_by(**place, lms_id=launch.lms_course_id))
