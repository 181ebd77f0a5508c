"""Grades in the API."""

from pydantic import BaseModel, Field
from sqlalchemy import select

from ..accounts.models import User
from ..api.routes import ApiRoutes, Listing
from ..courses.models import Course
from ..web.access import MEMBERS, visit
from ..web.paging import page_of
from ..web.site import reading
from .book import Row, book_of
from .grade import Grade, Status, rounded
from .students import students_of

routes = ApiRoutes()


class LineReply(BaseModel):
    label: str
    points: float


class GradeReply(BaseModel):
    assignment_id: int
    status: Status
    score: float | None
    max_score: float
    provisional: bool
    submission_id: int | None = Field(description="The one that counts.")
    lines: list[LineReply] = Field(description="Their points add up to the score.")


class RowReply(BaseModel):
    user_id: int
    username: str
    name: str
    grades: list[GradeReply]
    total_percent: float | None = Field(description="Of the grades that are final.")
    letter: str | None


@routes.read("/api/courses/<id:course>/grades", MEMBERS)
def list_grades(course: Course) -> Listing[RowReply]:
    """The gradebook. A student gets only their own row, with nothing unreleased in it."""
    own = select(User).filter_by(id=visit().user.id)
    with reading() as session:
        book = book_of(session, course)
        page = page_of(session, students_of(course.id) if visit().is_staff else own, book.page_size)
        rows = book.rows(session, [each.id for each in page.items])
    return Listing(items=[_row(each, rows[each.id]) for each in page.items], next=page.next_url)


def _row(user: User, row: Row) -> RowReply:
    return RowReply(
        user_id=user.id,
        username=user.username,
        name=user.name,
        grades=[_grade(id, grade) for id, grade in row.grades.items()],
        total_percent=row.total.percent if row.total else None,
        letter=row.total.letter or None if row.total else None,
    )


def _grade(assignment_id: int, grade: Grade) -> GradeReply:
    return GradeReply(
        assignment_id=assignment_id,
        status=grade.status,
        score=grade.score,
        max_score=grade.max_score,
        provisional=grade.provisional,
        submission_id=grade.submission_id,
        lines=[LineReply(label=each.label, points=rounded(each.points)) for each in grade.lines],
    )
