"""The ways in which staff arrive at groups of students. Nothing here changes a team."""

import random
from collections import defaultdict
from collections.abc import Sequence
from math import ceil

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses import sections
from ..courses.models import Member, Role
from ..refusal import Refusal
from .lists import People
from .rosters import members_by_team, student_ids

Groups = list[list[int]]


def people_of(session: Session, course_id: int) -> People:
    students = (
        select(User.id, User.username, User.email, Member.student_id, User.name)
        .join(Member, Member.user_id == User.id)
        .where(Member.course_id == course_id, Member.role == Role.STUDENT)
    )
    return People((row[0], row[1:]) for row in session.execute(students))


def teams_of(session: Session, assignment: Assignment) -> Groups:
    """Those of more than one."""
    teams = members_by_team(session, assignment).values()
    return [[each.id for each in team] for team in teams if len(team) > 1]


def at_random(
    session: Session, assignment: Assignment, size: int, max_size: int, *, by_section: bool
) -> Groups:
    """Of those who have no team yet."""
    teamed = {each for team in teams_of(session, assignment) for each in team}
    alone = [id for id in session.scalars(student_ids(assignment.course_id)) if id not in teamed]
    random.shuffle(alone)
    placed = sections.by_user(session, assignment.course_id)
    pools = defaultdict(list)
    for user_id in alone:
        pools[tuple(placed[user_id]) if by_section else ()].append(user_id)
    groups = [group for pool in pools.values() for group in dealt(pool, size, max_size)]
    if all(len(group) == 1 for group in groups):
        raise Refusal("There are not two students without a team who could be put together.")
    return groups


def dealt(user_ids: Sequence[int], size: int, max_size: int) -> Groups:
    """Teams as even as can be. One is larger than `size` rather than leave someone alone."""
    count = ceil(len(user_ids) / size)
    if count > 1 and len(user_ids) < 2 * count and size < max_size:
        count -= 1
    return [list(user_ids[at::count]) for at in range(count)]


def as_in(session: Session, other: Assignment) -> Groups:
    if groups := teams_of(session, other):
        return groups
    raise Refusal(f"{other.current_version.title} has no teams.")
