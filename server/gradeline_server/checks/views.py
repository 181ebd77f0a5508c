"""The staff's page of an assignment's check."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from gradeline_pipeline.checking import TITLES

from ..assignments.models import Assignment
from ..web.access import INSTRUCTORS, STAFF
from ..web.routes import Routes
from ..web.site import reading, writing
from .services import CheckState, start_check, state_of

routes = Routes()

HOME = "/assignments/<id:assignment>/check"


@routes.helper
def check_state(assignment: Assignment) -> CheckState:
    with reading() as session:
        return state_of(session, assignment.current_version)


@routes.get(HOME, STAFF)
def show(assignment: Assignment) -> ResponseReturnValue:
    state = check_state(assignment)
    return render_template(
        "checks/show.html",
        assignment=assignment,
        state=state,
        progress=_progress(state),
    )


@routes.get(f"{HOME}/progress", STAFF)
def progress(assignment: Assignment) -> ResponseReturnValue:
    state = check_state(assignment)
    return {"running": state.status == "running", "progress": _progress(state)}


@routes.post(HOME, INSTRUCTORS)
def start(assignment: Assignment) -> ResponseReturnValue:
    with writing() as session:
        start_check(session, assignment.current_version.id, requested=True)
    return redirect(url_for("checks.show", assignment=assignment))


def _progress(state: CheckState) -> str:
    return f"{len(state.checks)} of {len(TITLES)} checks are done."
