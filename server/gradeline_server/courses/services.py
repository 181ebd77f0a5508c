"""The rules of courses and their members."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, bindparam, func, or_, select
from sqlalchemy.orm import Session, contains_eager

from ..accounts.models import User
from ..accounts.services import named_like
from ..audit.services import record
from ..database import fetch
from ..refusal import Refusal
from .holds import to_hold
from .models import Course, Member, Role, Section, SectionMember
from .reach import course_limit_of, gives_rights_to
from .sections import place

IS_CURRENT = ~Course.archived & Course.deleted_at.is_(None)
_ROLE = select(Member.role).filter_by(
    course_id=bindparam("course_id"), user_id=bindparam("user_id"), is_held=False
)


def role_in(session: Session, course: Course, user: User) -> Role | None:
    """An administrator acts as an instructor in courses that they are not a member of."""
    limit = course_limit_of(user.id)
    if limit is None or course.id in limit:
        for (role,) in fetch(session, _ROLE, course_id=course.id, user_id=user.id):
            return Role(role)
    return Role.INSTRUCTOR if user.is_admin else None


def memberships_of(user: User) -> Select[Member]:
    """Also in deleted courses."""
    own = select(Member).join(Member.course).where(gives_rights_to(user.id))
    return own.options(contains_eager(Member.course)).order_by(Member.course_id.desc())


def titled(search: str) -> ColumnElement[bool]:
    return Course.title.icontains(search, autoescape=True)


def members_of(course: Course, reached: ColumnElement[bool], search: str = "") -> Select[Member]:
    """The staff, then the students who are `reached`. A search also finds IDs and sections."""
    in_section = select(SectionMember.user_id).join(Section).filter_by(course_id=course.id)
    fits = or_(
        named_like(search),
        Member.student_id.icontains(search, autoescape=True),
        User.id.in_(in_section.where(Section.name.icontains(search, autoescape=True))),
    )
    return (
        select(Member)
        .join(Member.user)
        .options(contains_eager(Member.user))
        .where(Member.course_id == course.id, fits, reached | (Member.role != Role.STUDENT))
        .order_by(Member.role == Role.STUDENT, Member.role, func.lower(User.name), User.id)
    )


def add_course(
    session: Session, title: str, time_zone: str, instructor: User, *, actor_id: int | None
) -> Course:
    course = Course(title=title, time_zone=time_zone)
    session.add(course)
    session.flush()
    add_member(session, course, instructor, Role.INSTRUCTOR, actor_id=actor_id)
    return course


def edit_course(
    session: Session, course_id: int, title: str, time_zone: str, *, actor_id: int
) -> None:
    course = session.get_one(Course, course_id)
    if time_zone != course.time_zone:
        text = f"Changed the time zone from {course.time_zone} to {time_zone}."
        record(session, "deadline", text, actor_id=actor_id, course_id=course_id)
    if title != course.title:
        text = f"Renamed the course from {course.title} to {title}."
        record(session, "course", text, actor_id=actor_id, course_id=course_id)
    course.title, course.time_zone = title, time_zone


def add_member(
    session: Session, course: Course, user: User, role: Role, *, actor_id: int | None
) -> None:
    if session.get(Member, (course.id, user.id)):
        raise Refusal(f"{user.username} is already in this course. Change their role in the list.")
    is_held = bool(to_hold(session, course.id, {user.id: None}, actor_id=actor_id))
    session.add(Member(course_id=course.id, user_id=user.id, role=role, is_held=is_held))
    text = f"Added {user.username} as {role.label}."
    record(session, "role", text, actor_id=actor_id, course_id=course.id)


def change_role(
    session: Session, course: Course, user: User, role: Role, *, actor_id: int | None
) -> None:
    member = _member(session, course, user)
    if member.role is not role:
        _keep_an_instructor(session, member)
        text = f"Changed {user.username} from {member.role.label} to {role.label}."
        record(session, "role", text, actor_id=actor_id, course_id=course.id)
        member.role = role
        place(session, course.id, {user.id: ()})


def edit_member(
    session: Session,
    course: Course,
    user: User,
    student_id: str,
    sections: Collection[str],
    *,
    actor_id: int,
) -> None:
    _member(session, course, user).student_id = student_id or None
    place(session, course.id, {user.id: sections})
    text = f"Set {user.username} to {describe(student_id, sections)}."
    record(session, "role", text, actor_id=actor_id, course_id=course.id)


def describe(student_id: str, sections: Collection[str]) -> str:
    return f"ID {student_id or 'none'}, sections {', '.join(sections) or 'none'}"


def remove_member(session: Session, course: Course, user: User, *, actor_id: int | None) -> None:
    """Their submissions stay, and count again if they are added back."""
    member = _member(session, course, user)
    _keep_an_instructor(session, member)
    session.delete(member)
    place(session, course.id, {user.id: ()})
    text = f"Removed {user.username} ({member.role.label})."
    record(session, "role", text, actor_id=actor_id, course_id=course.id)


def _member(session: Session, course: Course, user: User) -> Member:
    if member := session.get(Member, (course.id, user.id)):
        return member
    raise Refusal("That person is not in this course.")


def _keep_an_instructor(session: Session, leaving: Member) -> None:
    instructors = select(func.count()).where(
        Member.course_id == leaving.course_id, Member.role == Role.INSTRUCTOR, ~Member.is_held
    )
    if leaving.role is Role.INSTRUCTOR and not leaving.is_held and session.scalar(instructors) == 1:
        raise Refusal("A course needs an instructor. Make someone else one first.")
