"""A copy of a course has its rules for teams, and none of the teams."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..courses.models import Course
from ..rows import copy_of
from .models import TeamRule


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    for each in session.scalars(
        select(TeamRule).where(TeamRule.assignment_id.in_(assignment_ids))
    ).all():
        session.add(copy_of(each, assignment_id=assignment_ids[each.assignment_id]))
