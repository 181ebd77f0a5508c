"""The submissions that count in a class, each with how far its grading has got."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..dashboard.models import ResultFacts
from ..deadlines.counting import counted
from ..id_sets import among
from ..submissions.models import Submission
from .models import Allotment, Mark, Release
from .progress import Progress, progress_of
from .release import IS_RELEASED
from .totals import ManualTotal


class State(StrEnum):
    WAITING = "Waiting for its result"
    UNGRADED = "Ungraded"
    STARTED = "In progress"
    STALE = "Needs another look"
    FINISHED = "Finished"
    RELEASED = "Released"

    @property
    def is_done(self) -> bool:
        return self in DONE


DONE = frozenset({State.FINISHED, State.RELEASED})


class Order(StrEnum):
    NAME = "name"
    SCORE = "score"
    FAILURES = "failures"


class Student(NamedTuple):
    id: int
    name: str
    username: str
    marker_id: int | None
    is_released: bool


class Paper(NamedTuple):
    """One team's submission that counts."""

    submission_id: int
    team_id: int
    students: list[Student]
    score: float | None
    """The automatic one."""
    state: State

    @property
    def marker_id(self) -> int | None:
        for student in self.students:
            if student.marker_id:
                return student.marker_id
        return None


@dataclass(frozen=True)
class Pile:
    students: Sequence[Student]
    papers: Sequence[Paper]

    @property
    def counting(self) -> dict[int, int | None]:
        """The submission of each student, as `release` takes it."""
        own = {it.id: paper.submission_id for paper in self.papers for it in paper.students}
        return {student.id: own.get(student.id) for student in self.students}


def state_of(total: ManualTotal | Progress, *, has_result: bool = True) -> State:
    if not has_result:
        return State.WAITING
    if total.stale:
        return State.STALE
    if total.finished:
        return State.RELEASED if total.released else State.FINISHED
    return State.STARTED if total.started else State.UNGRADED


def pile_of(
    session: Session, assignment: Assignment, reached: ColumnElement[bool], now: datetime
) -> Pile:
    """`reached` is a condition on `User`."""
    allotted = (Allotment.assignment_id == assignment.id) & (Allotment.student_id == User.id)
    released = (Release.assignment_id == assignment.id) & (Release.user_id == User.id)
    query = (
        select(User.id, User.name, User.username, Allotment.marker_id, IS_RELEASED)
        .join(Member, Member.user_id == User.id)
        .outerjoin(Allotment, allotted)
        .outerjoin(Release, released)
        .where(Member.course_id == assignment.course_id, Member.role == Role.STUDENT, reached)
    )
    students = list(map(Student._make, session.connection().execute(query.order_by(User.id)).all()))
    standings = counted(session, [assignment], [each.id for each in students], now, staff=True)
    progress = progress_of(session, {it.attempt.id for it in standings.values() if it.attempt})
    papers: dict[int, Paper] = {}
    for student in students:
        standing = standings[assignment.id, student.id]
        if (attempt := standing.attempt) and standing.team_id:
            if attempt.id not in papers:
                state = state_of(progress[attempt.id], has_result=attempt.status is not None)
                papers[attempt.id] = Paper(attempt.id, standing.team_id, [], attempt.score, state)
            papers[attempt.id].students.append(student)
    return Pile(students, list(papers.values()))


def failures_in(session: Session, papers: Iterable[Paper]) -> dict[int, str]:
    """The set of failing tests, by submission, as the dashboard's facts have it."""
    query = select(Submission.id, ResultFacts.failed).join(
        ResultFacts, ResultFacts.result_id == Submission.current_result_id
    )
    query = query.where(among(Submission.id, [paper.submission_id for paper in papers]))
    return dict(session.connection().execute(query).all())


def having_item(session: Session, item_id: int) -> set[int]:
    given = select(Mark.submission_id).where(Mark.item_id == item_id, ~Mark.deleted)
    return set(session.scalars(given))


def ordered(
    papers: Sequence[Paper], order: Order, failures: Mapping[int, str], *, blind: bool
) -> list[Paper]:
    """It doesn't change as work is graded. The alphabet would give blind work away."""
    by_team = sorted(papers, key=lambda paper: paper.team_id)
    if order == Order.SCORE:
        return sorted(by_team, key=lambda paper: (paper.score is None, -(paper.score or 0)))
    if order == Order.FAILURES:
        sets = {paper.submission_id: failures.get(paper.submission_id, "") for paper in papers}
        sizes = Counter(sets.values())
        return sorted(
            by_team, key=lambda it: (-sizes[sets[it.submission_id]], sets[it.submission_id])
        )
    return by_team if blind else sorted(by_team, key=lambda it: it.students[0].name.casefold())


def next_ungraded(
    papers: Sequence[Paper], team_id: int | None, taken: Iterable[int]
) -> Paper | None:
    """The first after that team's, going round the end. It passes over what others have open."""
    at = next((index for index, paper in enumerate(papers) if paper.team_id == team_id), -1)
    following = [*papers[at + 1 :], *papers[: max(at, 0)]]
    waiting = (it for it in following if it.state not in DONE and it.state != State.WAITING)
    busy = set(taken)
    return next((paper for paper in waiting if paper.submission_id not in busy), None)
