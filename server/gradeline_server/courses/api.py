"""Courses in the API."""

from pydantic import BaseModel, Field

from ..api.routes import ApiRoutes, Listing
from ..web.access import SIGNED_IN, visit
from ..web.paging import page_of
from ..web.site import reading
from .models import Role
from .services import memberships_of

routes = ApiRoutes()


class CourseReply(BaseModel):
    id: int
    title: str
    time_zone: str
    role: Role = Field(description="The caller's.")


@routes.read("/api/courses", SIGNED_IN)
def list_courses() -> Listing[CourseReply]:
    """The caller's courses, newest first."""
    with reading() as session:
        page = page_of(session, memberships_of(visit().user))
    items = [
        CourseReply(
            id=each.course_id,
            title=each.course.title,
            time_zone=each.course.time_zone,
            role=each.role,
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)
