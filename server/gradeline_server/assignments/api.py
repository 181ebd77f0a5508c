"""Reading assignments in the API. `publishing` changes them."""

from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..api.routes import ApiRoutes, Listing
from ..courses.models import Course
from ..deadlines.api import Times
from ..deadlines.policy import Policy
from ..deadlines.schedules import schedules_of, terms_of
from ..deadlines.visibility import visible
from ..publishing.models import AssignmentName
from ..web.access import MEMBERS, visit
from ..web.paging import page_of
from ..web.site import reading
from . import services
from .models import Assignment
from .views import current_folder

routes = ApiRoutes()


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
