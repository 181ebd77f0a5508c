"""An assignment's check in the API."""

from ..api.routes import ApiRoutes
from ..assignments.models import Assignment
from ..web.access import INSTRUCTORS, STAFF
from ..web.site import reading, writing
from .services import CheckState, start_check, state_of

routes = ApiRoutes()

HOME = "/api/assignments/<id:assignment>/check"


@routes.read(HOME, STAFF)
def get_check(assignment: Assignment) -> CheckState:
    """Whether the current version is sound. Publishing starts the check."""
    with reading() as session:
        return state_of(session, assignment.current_version)


@routes.change("POST", HOME, INSTRUCTORS)
def post_check(assignment: Assignment) -> CheckState:
    """Checks the current version again, unless a check is under way."""
    with writing() as session:
        start_check(session, assignment.current_version.id, requested=True)
        session.flush()
        return state_of(session, assignment.current_version)
