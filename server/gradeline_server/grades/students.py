"""The students whom the caller may see."""

from collections.abc import Collection

from flask import abort, request
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import named_like
from ..courses.models import Member, Role, Section, SectionMember
from ..marking.blind import blind_assignment_ids
from ..web.access import visit
from ..web.forms import search_text


def students_of(course_id: int) -> Select[User]:
    """By name. A TA with sections gets only their own."""
    return (
        select(User)
        .join(Member, Member.user_id == User.id)
        .where(Member.course_id == course_id, Member.role == Role.STUDENT, visit().reaches(User.id))
        .order_by(func.lower(User.name), User.id)
    )


def searched(students: Select[User], course_id: int) -> Select[User]:
    """Narrowed by the request's `q` and `section`."""
    if text := search_text():
        students = students.where(named_like(text))
    if name := request.args.get("section", "").replace("\0", ""):
        inside = select(SectionMember.user_id).join(Section)
        students = students.where(User.id.in_(inside.filter_by(course_id=course_id, name=name)))
    return students


def is_student(session: Session, course_id: int, user_id: int) -> bool:
    member = session.get(Member, (course_id, user_id))
    return member is not None and member.role is Role.STUDENT


def blind_ids(session: Session, assignment_ids: Collection[int]) -> set[int]:
    """The assignments in which the caller must not learn whose work is whose."""
    return blind_assignment_ids(session, assignment_ids) if visit().role is Role.TA else set()


def refuse_if_blind(session: Session, assignment_id: int) -> None:
    if blind_ids(session, [assignment_id]):
        abort(
            403, "This assignment is graded blind, so TAs can't look up a student's work by name."
        )
