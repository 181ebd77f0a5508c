"""Courses in the API."""

from pydantic import BaseModel, Field

from ..api.routes import ApiRoutes, Listing
from ..web.access import SIGNED_IN, STAFF, visit
from ..web.paging import page_of
from ..web.site import reading
from . import sections
from .models import Course, Member, Role
from .services import members_of, memberships_of

routes = ApiRoutes()


class CourseReply(BaseModel):
    id: int
    title: str
    time_zone: str
    archived: bool
    role: Role = Field(description="The caller's.")


@routes.read("/api/courses", SIGNED_IN)
def list_courses() -> Listing[CourseReply]:
    """The caller's courses, newest first."""
    with reading() as session:
        page = page_of(session, memberships_of(visit().user).where(Course.deleted_at.is_(None)))
    items = [
        CourseReply(
            id=each.course_id,
            title=each.course.title,
            time_zone=each.course.time_zone,
            archived=each.course.archived,
            role=each.role,
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)


class MemberReply(BaseModel):
    user_id: int
    username: str
    name: str
    role: Role
    student_id: str | None
    sections: list[str]


@routes.read("/api/courses/<id:course>/members", STAFF)
def list_members(course: Course) -> Listing[MemberReply]:
    """The course's members: staff first. A TA with sections gets only their students."""
    with reading() as session:
        page = page_of(session, members_of(course, visit().reaches(Member.user_id)))
        placed = sections.by_user(session, course.id, [each.user_id for each in page.items])
    items = [
        MemberReply(
            user_id=each.user_id,
            username=each.user.username,
            name=each.user.name,
            role=each.role,
            student_id=each.student_id,
            sections=placed[each.user_id],
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)
