"""Reading assignments in the API, and the exceptions to their times. `publishing` has the rest."""

from collections.abc import Sequence
from datetime import datetime

from flask import abort
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..api.fields import Moment
from ..api.routes import ApiRoutes, Given, Listing
from ..courses.models import Course, Member, Role
from ..deadlines.extensions import set_override
from ..deadlines.policy import MAX_COUNT, Policy
from ..deadlines.schedule import Terms
from ..deadlines.schedules import schedule_of, schedules_of, terms_of
from ..deadlines.visibility import visible
from ..publishing.models import AssignmentName
from ..web.access import INSTRUCTORS, MEMBERS, visit
from ..web.paging import page_of
from ..web.site import reading, writing
from . import services
from .models import Assignment
from .views import current_folder

routes = ApiRoutes()


class Times(BaseModel):
    """A student's own, with their extensions; for staff, the class's. Null is no limit."""

    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    attempts: int | None


class ListedAssignment(Times):
    id: int
    name: str | None = Field(description="The one under which it was published, if any.")
    title: str
    max_score: float
    version: int


class AssignmentReply(ListedAssignment):
    course_id: int
    statement: str = Field(description="Markdown.")
    required_files: list[str]
    ignored: list[str] = Field(description="Patterns of the files that an upload needn't hold.")
    policy: Policy


class Extension(Given):
    """What is left out is as for their class or section."""

    opens_at: Moment | None = None
    due_at: Moment | None = None
    closes_at: Moment | None = None
    attempts: int | None = Field(default=None, ge=1, le=MAX_COUNT)


@routes.read("/api/courses/<id:course>/assignments", MEMBERS)
def list_assignments(course: Course) -> Listing[ListedAssignment]:
    """The course's assignments, by deadline. A student gets those that have opened."""
    with reading() as session:
        shown = services.assignments_of(course).where(visible(session, [course.id]))
        page = page_of(session, shown)
        return Listing(items=_listed(session, page.items), next=page.next_url)


@routes.read("/api/assignments/<id:assignment>", MEMBERS)
def get_assignment(assignment: Assignment) -> AssignmentReply:
    """One assignment, with its statement and its rules."""
    folder = current_folder(assignment)
    with reading() as session:
        [listed] = _listed(session, [assignment])
    return AssignmentReply(
        **dict(listed),
        course_id=assignment.course_id,
        statement=folder.statement,
        required_files=list(folder.required_files),
        ignored=list(folder.expected.ignored),
        policy=assignment.policy,
    )


@routes.change("PUT", "/api/assignments/<id:assignment>/extensions/<id:user>", INSTRUCTORS)
def put_extension(assignment: Assignment, user: User, body: Extension) -> Times:
    """Gives a student other times or attempts, and answers with theirs. `{}` takes it back."""
    with writing() as session:
        member = session.get(Member, (assignment.course_id, user.id))
        if member is None or member.role is not Role.STUDENT:
            abort(404)
        set_override(session, assignment.id, user, Terms(**dict(body)), actor_id=visit().user.id)
        session.flush()
        return Times.model_validate(schedule_of(session, assignment, user.id), from_attributes=True)


def _listed(session: Session, assignments: Sequence[Assignment]) -> list[ListedAssignment]:
    user_id = visit().user.id
    own = {} if visit().is_staff else schedules_of(session, assignments, [user_id])
    named = select(AssignmentName.assignment_id, AssignmentName.name).where(
        AssignmentName.assignment_id.in_([each.id for each in assignments])
    )
    names = dict(session.execute(named).all())
    return [
        ListedAssignment(
            id=each.id,
            name=names.get(each.id),
            title=each.current_version.title,
            max_score=each.current_version.max_score,
            version=each.current_version.number,
            **{
                name: getattr(own.get((each.id, user_id)) or terms_of(each), name)
                for name in Times.model_fields
            },
        )
        for each in assignments
    ]
