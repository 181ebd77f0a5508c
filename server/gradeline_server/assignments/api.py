"""Assignments in the API."""

from datetime import datetime

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator

from ..api.routes import ApiRoutes, Created, Listing
from ..courses.models import Course
from ..web.access import INSTRUCTORS, MEMBERS, visit
from ..web.paging import page_of
from ..web.site import reading, site
from ..web.time_field import YEARS
from ..web.transfers import uploads
from . import services
from .folders import uploaded_folder

routes = ApiRoutes()


class AssignmentFields(BaseModel):
    # A misspelled deadline must not leave the assignment open for ever.
    model_config = ConfigDict(extra="forbid")

    due_at: AwareDatetime | None = Field(
        default=None, description="With its offset, as in 2030-03-01T23:59-05:00."
    )

    @field_validator("due_at")
    @classmethod
    def _plausible(cls, moment: datetime | None) -> datetime | None:
        if moment and moment.year not in YEARS:
            raise ValueError(f"the year reads {moment.year}")
        return moment


class AssignmentReply(BaseModel):
    id: int
    title: str
    max_score: float
    due_at: datetime | None


@routes.read("/api/courses/<id:course>/assignments", MEMBERS)
def list_assignments(course: Course) -> Listing[AssignmentReply]:
    """The course's assignments, by deadline."""
    with reading() as session:
        page = page_of(session, services.assignments_of(course))
    items = [
        AssignmentReply(
            id=each.id,
            title=each.current_version.title,
            max_score=each.current_version.max_score,
            due_at=each.due_at,
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)


@routes.upload("/api/courses/<id:course>/assignments", INSTRUCTORS)
def create_assignment(course: Course, fields: AssignmentFields) -> Created:
    """Publishes a zipped assignment folder. It is open at once."""
    folder = uploaded_folder(site().database, course.id, uploads(), actor_id=visit().user.id)
    assignment = services.add_assignment(
        site().database, course.id, folder, fields.due_at, actor_id=visit().user.id
    )
    return Created(id=assignment.id)
