"""A copy of a course keeps its days for regrade requests, and no date of the old term."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..courses.models import Course
from ..rows import copy_of
from .models import Window


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    windows = select(Window).where(Window.assignment_id.in_(assignment_ids))
    for each in session.scalars(windows.where(Window.days_after_release.is_not(None))).all():
        session.add(copy_of(each, assignment_id=assignment_ids[each.assignment_id], closes_at=None))
