"""Who is in which team."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..submissions.models import TeamMember


def student_ids(course_id: int) -> Select[int]:
    return select(Member.user_id).filter_by(course_id=course_id, role=Role.STUDENT)


def enrolled(assignment: Assignment) -> ColumnElement[bool]:
    """A student who drops the course stays in their team, but takes up no place in it."""
    is_student = TeamMember.user_id.in_(student_ids(assignment.course_id))
    return (TeamMember.assignment_id == assignment.id) & is_student


def members_by_team(
    session: Session, assignment: Assignment, team_ids: Collection[int] | None = None
) -> dict[int, list[User]]:
    """By name. Any other id gives an empty list."""
    query = select(TeamMember.team_id, User).join(User).where(enrolled(assignment))
    if team_ids is not None:
        query = query.where(TeamMember.team_id.in_(team_ids))
    members = defaultdict(list)
    for team_id, user in session.execute(query.order_by(func.lower(User.name), User.id)):
        members[team_id].append(user)
    return members


def team_with(session: Session, assignment: Assignment, user: User) -> list[User]:
    """The user and their teammates."""
    place = session.get(TeamMember, (assignment.id, user.id))
    found = place and members_by_team(session, assignment, [place.team_id])[place.team_id]
    return found or [user]
