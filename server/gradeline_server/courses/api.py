"""Courses and their members in the API."""

from typing import Annotated

from flask import abort
from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import require_user
from ..api.fields import Line
from ..api.routes import ApiRoutes, Given, Listing
from ..deadlines.extensions import set_late_days
from ..deadlines.policy import MAX_DAYS
from ..times import zone_names
from ..web.access import COURSE_CREATORS, INSTRUCTORS, MEMBERS, SIGNED_IN, STAFF, visit
from ..web.paging import page_of
from ..web.site import reading, writing
from . import sections, services
from .models import Course, Member, Role

routes = ApiRoutes()


def _known_zone(name: str) -> str:
    if name not in zone_names():
        raise ValueError("give a name such as Europe/Berlin")
    return name


Title = Annotated[Line, Field(min_length=1, max_length=200)]
Zone = Annotated[str, AfterValidator(_known_zone)]


class CourseReply(BaseModel):
    id: int
    title: str
    time_zone: str
    late_days: int = Field(description="Each student's budget for the term.")
    archived: bool
    role: Role = Field(description="The caller's.")


class NewCourse(Given):
    title: Title
    time_zone: Zone


class CourseChanges(Given):
    title: Title | None = None
    time_zone: Zone | None = None
    late_days: int | None = Field(default=None, ge=0, le=MAX_DAYS)


@routes.read("/api/courses", SIGNED_IN)
def list_courses() -> Listing[CourseReply]:
    """The caller's courses, newest first."""
    own = services.memberships_of(visit().user).where(Course.deleted_at.is_(None))
    with reading() as session:
        page = page_of(session, own)
    return Listing(items=[_course(it.course, it.role) for it in page.items], next=page.next_url)


@routes.change("POST", "/api/courses", COURSE_CREATORS)
def create_course(body: NewCourse) -> CourseReply:
    """Makes a course that the caller teaches."""
    user = visit().user
    with writing() as session:
        course = services.add_course(session, body.title, body.time_zone, user, actor_id=user.id)
        return _course(course, Role.INSTRUCTOR)


@routes.read("/api/courses/<id:course>", MEMBERS)
def get_course(course: Course) -> CourseReply:
    """One course."""
    return _course(course, visit().role or abort(404))


@routes.change("PATCH", "/api/courses/<id:course>", INSTRUCTORS)
def change_course(course: Course, body: CourseChanges) -> CourseReply:
    """Changes the fields that are given."""
    actor_id = visit().user.id
    with writing() as session:
        course = session.get_one(Course, course.id)
        title, zone = body.title or course.title, body.time_zone or course.time_zone
        services.edit_course(session, course.id, title, zone, actor_id=actor_id)
        if body.late_days is not None:
            set_late_days(session, course.id, body.late_days, actor_id=actor_id)
        return _course(course, Role.INSTRUCTOR)


def _course(course: Course, role: Role) -> CourseReply:
    fields = {name: getattr(course, name) for name in CourseReply.model_fields.keys() - {"role"}}
    return CourseReply(role=role, **fields)


class MemberReply(BaseModel):
    user_id: int
    username: str
    name: str
    role: Role
    student_id: str | None
    sections: list[str]


class Membership(Given):
    username: Line = Field(description="Of an account that exists. A roster also makes accounts.")
    role: Role | None = Field(default=None, description="A new member is a student without it.")
    student_id: Line | None = Field(default=None, max_length=100, description="Empty for none.")
    sections: list[Title] | None = Field(default=None, max_length=100)


@routes.read("/api/courses/<id:course>/members", STAFF)
def list_members(course: Course) -> Listing[MemberReply]:
    """The course's members: staff first. A TA with sections gets only their students."""
    with reading() as session:
        page = page_of(session, services.members_of(course, visit().reaches(Member.user_id)))
        placed = sections.by_user(session, course.id, [each.user_id for each in page.items])
    items = [_member(each, each.user, placed[each.user_id]) for each in page.items]
    return Listing(items=items, next=page.next_url)


@routes.change("PUT", "/api/courses/<id:course>/members", INSTRUCTORS)
def put_member(course: Course, body: Membership) -> MemberReply:
    """Adds a member, or changes the fields that are given. A new role clears their sections."""
    actor_id = visit().user.id
    with writing() as session:
        user = require_user(session, body.username)
        if not session.get(Member, (course.id, user.id)):
            services.add_member(session, course, user, body.role or Role.STUDENT, actor_id=actor_id)
        elif body.role:
            services.change_role(session, course, user, body.role, actor_id=actor_id)
        now = _stored_member(session, course, user)
        student_id = (now.student_id or "") if body.student_id is None else body.student_id
        names = now.sections if body.sections is None else sorted(body.sections)
        if (student_id, names) != (now.student_id or "", now.sections):
            services.edit_member(session, course, user, student_id, names, actor_id=actor_id)
        return _stored_member(session, course, user)


@routes.change("DELETE", "/api/courses/<id:course>/members/<id:user>", INSTRUCTORS)
def delete_member(course: Course, user: User) -> MemberReply:
    """Removes a member, and answers with what they were. Their work is kept."""
    with writing() as session:
        removed = _stored_member(session, course, user)
        services.remove_member(session, course, user, actor_id=visit().user.id)
    return removed


def _stored_member(session: Session, course: Course, user: User) -> MemberReply:
    session.flush()
    member = session.get(Member, (course.id, user.id)) or abort(404)
    return _member(member, user, sections.by_user(session, course.id, [user.id])[user.id])


def _member(member: Member, user: User, placed: list[str]) -> MemberReply:
    return MemberReply(
        user_id=user.id,
        username=user.username,
        name=user.name,
        role=member.role,
        student_id=member.student_id,
        sections=placed,
    )
