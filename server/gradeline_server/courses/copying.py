"""Copying a course's assignments to a new term."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment, AssignmentVersion
from ..assignments.services import assignments_of
from ..audit.services import record
from ..database import utc_now
from ..plugins.catalog import pinned_versions
from ..plugins.models import CoursePlugin, Pin, PluginShare
from ..refusal import Refusal
from ..times import on_the_clock
from .models import Course
from .services import add_course


def shifted(deadlines: Sequence[datetime], zone: str, first_day: date) -> list[datetime]:
    """Clock times, all moved by the same whole days, so 23:59 stays 23:59 past a clock change."""
    clocks = [on_the_clock(each, zone) for each in deadlines]
    return [each + (first_day - min(clocks).date()) for each in clocks]


def copy_course(
    session: Session,
    course: Course,
    title: str,
    deadlines: Mapping[int, datetime | None],
    actor: User,
) -> Course:
    """`deadlines` are the new ones, by the id of the original assignment."""
    copy = add_course(session, title, course.time_zone, actor, actor_id=actor.id)
    for original in session.scalars(assignments_of(course)).all():
        if original.due_at and original.id not in deadlines:
            raise Refusal("An assignment has just been given a deadline. Start the copy again.")
        assignment = Assignment(course=copy, due_at=deadlines.get(original.id))
        session.add(assignment)
        session.flush()
        source = original.current_version
        assignment.current_version = version = AssignmentVersion(
            assignment_id=assignment.id,
            number=1,
            files_digest=source.files_digest,
            title=source.title,
            max_score=source.max_score,
            author_id=actor.id,
            created_at=utc_now(),
        )
        session.flush()
        for pinned in pinned_versions(session, source.id):
            session.add(Pin(assignment_version_id=version.id, plugin_version_id=pinned.id))
    for plugin_id in session.scalars(select(CoursePlugin.id).filter_by(course_id=course.id)).all():
        session.add(PluginShare(course_id=copy.id, plugin_id=plugin_id))
    for text, where in [(f"Copied to {title}.", course), (f"Copied from {course.title}.", copy)]:
        record(session, "course", text, actor_id=actor.id, course_id=where.id)
    return copy
