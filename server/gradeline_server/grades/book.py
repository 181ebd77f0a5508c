"""A course's grades as the caller may see them: a row for each student."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import assignments_of
from ..courses.models import Course
from ..deadlines.visibility import visible
from ..web.access import visit
from .grade import Grade
from .grades import grades_of
from .scheme import Scheme, scheme_of
from .students import blind_ids
from .totals import Total, course_total

CELLS_PER_PAGE = 400
MIN_ROWS, MAX_ROWS = 10, 50


@dataclass(frozen=True)
class Row:
    grades: Mapping[int, Grade]
    """By assignment."""
    total: Total | None
    """None if the caller sees no totals."""


@dataclass(frozen=True)
class Book:
    scheme: Scheme
    assignments: Sequence[Assignment]
    blind: Sequence[Assignment]
    """Left out for a TA, and with them the totals: a score beside a name would unmask the work."""

    @property
    def has_totals(self) -> bool:
        return not self.blind and (visit().is_staff or self.scheme.shows_totals)

    @property
    def page_size(self) -> int:
        return min(max(CELLS_PER_PAGE // (len(self.assignments) or 1), MIN_ROWS), MAX_ROWS)

    @property
    def unplaced(self) -> list[Assignment]:
        return [
            each
            for each in self.assignments
            if self.scheme.category_of(each.id) is None
            and self.scheme.placement_of(each.id).weight != 0
        ]

    def rows(self, session: Session, user_ids: Collection[int]) -> dict[int, Row]:
        now, staff, has_totals = visit().arrived_at, visit().is_staff, self.has_totals
        found = grades_of(session, self.assignments, user_ids, now, staff=staff)
        ids = [each.id for each in self.assignments]
        rows = {}
        for user_id in user_ids:
            grades = {id: found[id, user_id] for id in ids}
            rows[user_id] = Row(grades, course_total(self.scheme, grades) if has_totals else None)
        return rows


def book_of(session: Session, course: Course) -> Book:
    every = session.scalars(assignments_of(course).where(visible(session, [course.id]))).all()
    blind = blind_ids(session, [each.id for each in every])
    return Book(
        scheme_of(session, course.id),
        [each for each in every if each.id not in blind],
        [each for each in every if each.id in blind],
    )
