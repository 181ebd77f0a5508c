"""Publishing an assignment, and changing its files, its deadline and what it shows."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from .. import blobs
from ..audit.services import Kind, record
from ..checks.services import start_check
from ..courses.models import Course
from ..database import Database, utc_now
from ..marking.rubric_files import take_in
from ..plugins.pins import Pins, add_pins, pins_of, stored_pins
from ..times import format_time
from .fitting import misfits_under, tell
from .folders import Folder
from .models import Assignment, AssignmentVersion


def assignments_of(course: Course) -> Select[Assignment]:
    own = select(Assignment).filter_by(course_id=course.id)
    return own.order_by(Assignment.due_at.nulls_last(), Assignment.id)


def add_assignment(
    database: Database,
    course_id: int,
    folder: Folder,
    due_at: datetime | None = None,
    *,
    actor_id: int | None,
    first: Callable[[Session], None] | None = None,
    then: Callable[[Session, Assignment], None] | None = None,
) -> Assignment:
    """`first` and `then` run in the same write, and undo it by raising."""
    packed, pins = blobs.pack_files(folder.files), pins_of(folder)
    with database.write() as session:
        if first:
            first(session)
        assignment = Assignment(course=session.get_one(Course, course_id))
        session.add(assignment)
        session.flush()
        _add_version(session, assignment, 1, folder, packed, pins, actor_id)
        set_deadline(session, assignment.id, due_at, actor_id=actor_id)
        if then:
            then(session, assignment)
    return assignment


def add_version(
    database: Database,
    assignment_id: int,
    folder: Folder,
    *,
    actor_id: int | None,
    first: Callable[[Session], None] | None = None,
    then: Callable[[Session, Assignment], None] | None = None,
) -> bool:
    """Makes these files and pins the current version. False if they are that already.

    `first` and `then` run in the same write, and undo it by raising.
    """
    packed, pins = blobs.pack_files(folder.files), pins_of(folder)
    misfits = misfits_under(database, assignment_id, folder)
    with database.write() as session:
        if first:
            first(session)
        assignment = session.get_one(Assignment, assignment_id)
        current = assignment.current_version
        if current.files_digest == packed.digest and stored_pins(session, current.id) == pins:
            return False
        _add_version(session, assignment, current.number + 1, folder, packed, pins, actor_id)
        if misfits:
            told = tell(session, assignment, misfits)
            log(session, assignment, "assignment", told, actor_id)
        if then:
            then(session, assignment)
    return True


def set_deadline(
    session: Session, assignment_id: int, due_at: datetime | None, *, actor_id: int | None
) -> None:
    assignment = session.get_one(Assignment, assignment_id)
    if due_at != assignment.due_at:
        zone = assignment.course.time_zone
        old, new = (format_time(at, zone) if at else "none" for at in (assignment.due_at, due_at))
        log(session, assignment, "deadline", f"changed the deadline from {old} to {new}", actor_id)
        assignment.due_at = due_at


def set_released(session: Session, assignment_id: int, released: bool, *, actor_id: int) -> None:
    assignment = session.get_one(Assignment, assignment_id)
    if released != assignment.released:
        assignment.released = released
        verb = "released" if released else "took back"
        log(session, assignment, "grade", f"{verb} the after-due results", actor_id)


def log(
    session: Session, assignment: Assignment, kind: Kind, change: str, actor_id: int | None
) -> None:
    text = f"{assignment.current_version.title}: {change}."
    record(session, kind, text, actor_id=actor_id, course_id=assignment.course_id)


def _add_version(
    session: Session,
    assignment: Assignment,
    number: int,
    folder: Folder,
    packed: blobs.Packed,
    pins: Pins,
    actor_id: int | None,
) -> None:
    blobs.put(session, packed)
    assignment.current_version = AssignmentVersion(
        assignment_id=assignment.id,
        number=number,
        files_digest=packed.digest,
        title=folder.title,
        max_score=folder.max_score,
        author_id=actor_id,
        created_at=utc_now(),
    )
    session.flush()
    add_pins(session, assignment.course_id, assignment.current_version.id, pins)
    take_in(session, assignment, folder.rubric, folder.files, actor_id)
    if folder.steps:
        start_check(session, assignment.current_version.id, requested=False)
    log(session, assignment, "assignment", f"published version {number}", actor_id)
