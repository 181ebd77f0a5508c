"""How students come into a course by themselves."""

import re
import secrets

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..audit.services import record
from ..refusal import Refusal
from .models import Course, Joining, Member, Role
from .services import IS_CURRENT, add_member

CODE_SIGNS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""None looks like another."""
CODE_LENGTH = 12
"""59 bits, which nobody can guess."""


def open_courses() -> Select[Course]:
    return select(Course).where(IS_CURRENT, Course.joining == Joining.OPEN)


def set_joining(session: Session, course_id: int, joining: Joining, *, actor_id: int) -> None:
    course = session.get_one(Course, course_id)
    if joining is not course.joining:
        course.joining = joining
        course.join_code = _new_code() if joining is Joining.CODE else None
        text = f"Changed who can join to: {joining.label}."
        record(session, "course", text, actor_id=actor_id, course_id=course_id)


def renew_code(session: Session, course_id: int, *, actor_id: int) -> None:
    course = session.get_one(Course, course_id)
    if course.joining is not Joining.CODE:
        raise Refusal("This course has no code. Choose to use one, and save.")
    course.join_code = _new_code()
    record(session, "course", "Replaced the join code.", actor_id=actor_id, course_id=course_id)


def course_with_code(session: Session, typed: str) -> Course:
    code = re.sub(r"[^A-Z0-9]", "", typed.upper())
    if course := session.scalar(select(Course).where(IS_CURRENT, Course.join_code == code)):
        return course
    raise Refusal("No course has that code. Check it, or ask your instructor for the current one.")


def join(session: Session, course: Course, user: User) -> None:
    """A member stays what they are."""
    if not session.get(Member, (course.id, user.id)):
        add_member(session, course, user, Role.STUDENT, actor_id=user.id)


def _new_code() -> str:
    return "".join(secrets.choice(CODE_SIGNS) for _ in range(CODE_LENGTH))
