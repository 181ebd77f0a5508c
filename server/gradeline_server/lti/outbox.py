"""What each cell of an LMS's gradebook should hold, and whether it has been told."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from ..courses.models import Member, Role
from ..database import utc_now
from ..grades.grades import Grade, grades_of
from .enrolling import enrolled
from .models import Context, Enrolment, GradeColumn, Person, Score

FIRST_WAIT = timedelta(seconds=15)
LONGEST_WAIT = timedelta(hours=1)


class Cell(NamedTuple):
    user_id: int
    points: float | None = None
    max_points: float | None = None


def cell_for(user_id: int, grade: Grade) -> Cell:
    """Empty unless the student sees a final score. LTI has no score out of nothing."""
    if grade.score is None or grade.provisional or grade.withheld or grade.max_score <= 0:
        return Cell(user_id)
    return Cell(user_id, grade.score, grade.max_score)


def cells_of(session: Session, column: GradeColumn, subject: str | None = None) -> dict[str, Cell]:
    """By subject, for everyone who is a student on both sides, or for one of them."""
    assignment = column.assignment
    here = (Member.user_id == Person.user_id) & (Member.course_id == assignment.course_id)
    students = enrolled().join(Member, here).where(Context.id == column.context_id)
    students = students.where(Member.role == Role.STUDENT, Enrolment.role == Role.STUDENT)
    if subject is not None:
        students = students.where(Enrolment.subject == subject)
    user_ids = {each.subject: each.user_id for each in session.execute(students)}
    grades = grades_of(session, [assignment], list(user_ids.values()), utc_now(), staff=False)
    return {key: cell_for(each, grades[assignment.id, each]) for key, each in user_ids.items()}


def queue(session: Session, column_id: int, cells: Mapping[str, Cell]) -> None:
    """A cell that was never filled from here is never emptied."""
    own = select(Score).filter_by(column_id=column_id)
    scores, now = {each.subject: each for each in session.scalars(own)}, utc_now()
    for subject, cell in cells.items():
        score = scores.get(subject)
        if score is None and cell.points is not None:
            session.add(score := Score(column_id=column_id, subject=subject))
        if score and cell != (score.user_id, score.points, score.max_points):
            score.user_id, score.points, score.max_points = cell
            score.next_try_at, score.tries = now, 0


def timestamp_after(earlier: datetime | None) -> datetime:
    """A platform refuses what is not newer than what it has, and Moodle counts whole seconds."""
    return max(utc_now(), earlier + timedelta(seconds=1)) if earlier else utc_now()


def postpone(score: Score, reason: str) -> None:
    wait = min(FIRST_WAIT * 2 ** min(score.tries, 10), LONGEST_WAIT)
    score.next_try_at, score.tries, score.error = utc_now() + wait, score.tries + 1, reason


def send_again(session: Session, which: ColumnElement[bool]) -> None:
    session.execute(update(Score).where(which).values(next_try_at=utc_now(), tries=0))
