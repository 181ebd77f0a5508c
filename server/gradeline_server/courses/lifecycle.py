"""Archiving and deleting a course. Neither removes anything, so both can be undone."""

from sqlalchemy.orm import Session

from ..audit.services import record
from ..database import utc_now
from .models import Course


def set_archived(session: Session, course_id: int, archived: bool, *, actor_id: int) -> None:
    course = session.get_one(Course, course_id)
    if archived != course.archived:
        course.archived = archived
        text = "Archived the course." if archived else "Took the course out of the archive."
        record(session, "course", text, actor_id=actor_id, course_id=course_id)


def set_deleted(session: Session, course_id: int, deleted: bool, *, actor_id: int) -> None:
    course = session.get_one(Course, course_id)
    if deleted != (course.deleted_at is not None):
        course.deleted_at = utc_now() if deleted else None
        text = "Deleted the course." if deleted else "Restored the course."
        record(session, "course", text, actor_id=actor_id, course_id=course_id)
