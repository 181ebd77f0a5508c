"""A copy of a course has its exams’ settings, and none of their sittings."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..courses.models import Course
from ..rows import copy_of
from .models import Exam


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    for each in session.scalars(select(Exam).where(Exam.assignment_id.in_(assignment_ids))).all():
        session.add(copy_of(each, assignment_id=assignment_ids[each.assignment_id]))
