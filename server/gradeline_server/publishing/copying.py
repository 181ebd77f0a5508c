"""A copy of a course keeps its assignments' names."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..courses.models import Course
from ..rows import copy_of
from .models import AssignmentName


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    for each in session.scalars(select(AssignmentName).filter_by(course_id=original.id)).all():
        copy_id = assignment_ids[each.assignment_id]
        session.add(copy_of(each, course_id=copy.id, assignment_id=copy_id))
