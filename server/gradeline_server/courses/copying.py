"""Copying a course's assignments to a new term."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment, AssignmentVersion
from ..assignments.services import assignments_of
from ..audit.services import record
from ..database import utc_now
from ..deadlines.schedule import Terms
from ..deadlines.services import require_order
from ..discovery import functions_named
from ..plugins.catalog import pinned_versions
from ..plugins.models import CoursePlugin, Pin, PluginShare
from ..refusal import Refusal
from ..times import on_the_clock
from .models import Course
from .services import add_course

TIMES = ("opens", "due", "closes")
TimeKey = tuple[int, str]
"""An assignment's id, and one of `TIMES`."""


def times_of(assignments: Iterable[Assignment]) -> dict[TimeKey, datetime]:
    every = {(it.id, name): getattr(it, f"{name}_at") for it in assignments for name in TIMES}
    return {key: moment for key, moment in every.items() if moment}


def first_deadline(times: Mapping[TimeKey, datetime]) -> datetime:
    """Or the first opening, if nothing is ever due."""
    return min([at for (_, name), at in times.items() if name == "due"] or times.values())


def shifted(
    times: Mapping[TimeKey, datetime], zone: str, first_day: date
) -> dict[TimeKey, datetime]:
    """Clock times, all moved by the same whole days, so 23:59 stays 23:59 past a clock change."""
    days = first_day - on_the_clock(first_deadline(times), zone).date()
    return {key: on_the_clock(moment, zone) + days for key, moment in times.items()}


def copy_course(
    session: Session,
    course: Course,
    title: str,
    times: Mapping[TimeKey, datetime | None],
    actor: User,
) -> Course:
    """`times` are the new ones. A feature's `copying.copy_to_course` then adds what is its own."""
    copy = add_course(session, title, course.time_zone, actor, actor_id=actor.id)
    copy.late_days = course.late_days
    assignment_ids = {}
    for original in session.scalars(assignments_of(course)).all():
        assignment = _with_new_times(original, times)
        assignment.course = copy
        session.add(assignment)
        session.flush()
        assignment_ids[original.id] = assignment.id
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
    for copy_to_course in functions_named("copying", "copy_to_course"):
        copy_to_course(session, course, copy, assignment_ids)
    for text, where in [(f"Copied to {title}.", course), (f"Copied from {course.title}.", copy)]:
        record(session, "course", text, actor_id=actor.id, course_id=where.id)
    return copy


def _with_new_times(original: Assignment, times: Mapping[TimeKey, datetime | None]) -> Assignment:
    if not times_of([original]).keys() <= times.keys():
        raise Refusal("An assignment has just been given a deadline. Start the copy again.")
    opens_at, due_at, closes_at = (times.get((original.id, name)) for name in TIMES)
    try:
        require_order(Terms(opens_at, due_at, closes_at))
    except Refusal as refusal:
        raise Refusal(f"{original.current_version.title}: {refusal}") from None
    return Assignment(
        opens_at=opens_at, due_at=due_at, closes_at=closes_at, policy_json=original.policy_json
    )
