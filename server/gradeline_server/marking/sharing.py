"""Sharing out a class among its staff."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..courses import sections
from ..courses.models import Member, Role
from .models import Allotment
from .piles import Pile

NO_SECTION = ""


def staff_of(session: Session, course_id: int) -> dict[User, list[str]]:
    """Each with the sections that they are limited to, TAs first."""
    query = select(User, Member.role).join(Member).where(Member.course_id == course_id)
    query = query.where(Member.role != Role.STUDENT).order_by(Member.role.desc(), User.name)
    rows = session.execute(query).all()
    limits = sections.by_user(session, course_id, [user.id for user, _ in rows])
    return {user: limits[user.id] if role == Role.TA else [] for user, role in rows}


def shared(options: Sequence[Collection[int]], loads: Counter[int]) -> list[int | None]:
    """Gives each piece of work to the least loaded of those who may take it."""
    chosen: list[int | None] = [None] * len(options)
    # Work that few may take goes first, so that the others can even out what is left.
    for at in sorted(range(len(options)), key=lambda at: len(options[at])):
        if options[at]:
            chosen[at] = marker = min(options[at], key=lambda id: (loads[id], id))
            loads[marker] += 1
    return chosen


def allot(
    session: Session, assignment: Assignment, pile: Pile, wanted: Mapping[str, Collection[int]]
) -> dict[int, int | None]:
    """A marker for each student, from those `wanted` for their sections and allowed to see them.

    Finished work keeps its marker, and the rest is evened out. Those who have sent nothing yet
    are shared out too, after the others.
    """
    limits = {user.id: set(own) for user, own in staff_of(session, assignment.course_id).items()}
    placed = sections.by_user(session, assignment.course_id)

    def options(student_ids: Collection[int]) -> set[int]:
        names = {name for id in student_ids for name in placed[id] or [NO_SECTION]}
        asked = {id for name in names for id in wanted.get(name, ()) if id in limits}
        return {id for id in asked if not limits[id] or limits[id] & names}

    done = [paper for paper in pile.papers if paper.state.is_done]
    allotted = {it.id: paper.marker_id for paper in done for it in paper.students}
    sent = [[it.id for it in paper.students] for paper in pile.papers if not paper.state.is_done]
    unsent = [[id] for id, submission_id in pile.counting.items() if submission_id is None]
    loads: Counter[int] = Counter()
    for teams in (sent, unsent):
        for team, marker in zip(teams, shared(list(map(options, teams)), loads), strict=True):
            allotted |= dict.fromkeys(team, marker)
    return allotted


def store(
    session: Session, assignment: Assignment, allotted: Mapping[int, int | None], *, actor_id: int
) -> None:
    session.execute(delete(Allotment).filter_by(assignment_id=assignment.id))
    rows = [
        {"assignment_id": assignment.id, "student_id": student_id, "marker_id": marker_id}
        for student_id, marker_id in allotted.items()
        if marker_id
    ]
    if rows:
        session.execute(insert(Allotment), rows)
    change = "shared out the grading" if rows else "stopped sharing out the grading"
    log(session, assignment, "assignment", change, actor_id)
