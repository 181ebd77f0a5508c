"""Starting an exam, and the clock that runs on its pages."""

from flask import redirect, url_for
from flask.typing import ResponseReturnValue

from ..assignments.models import Assignment
from ..refusal import Refusal
from ..web.access import MEMBERS, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from . import services
from .current import own_sitting
from .gate import assignment_of, caller_address
from .models import CollectedDraft, Exam

routes = Routes()
routes.helper(own_sitting)


@routes.helper
def exam_of(assignment: Assignment) -> Exam | None:
    with reading() as session:
        return session.get(Exam, assignment.id)


@routes.helper
def assignment_of_page() -> Assignment | None:
    return assignment_of(visit())


@routes.helper
def own_held_draft(assignment: Assignment) -> CollectedDraft | None:
    with reading() as session:
        collected = session.get(CollectedDraft, (assignment.id, visit().user.id))
    return collected if collected and collected.obstacle else None


@routes.post("/assignments/<id:assignment>/exam/start", MEMBERS)
def start(assignment: Assignment) -> ResponseReturnValue:
    sitting, user = own_sitting(assignment), visit().user
    if sitting.awaits_start and sitting.closes_at and sitting.now > sitting.closes_at:
        raise Refusal("This exam has closed, so it can't be started. Ask your instructor.")
    with writing() as session:
        if visit().views_as_student and sitting.started_at:
            services.undo_start(session, assignment, user, actor_id=user.id)
        elif sitting.awaits_start:
            services.start(session, assignment.id, user.id, sitting.now, caller_address() or "")
    return redirect(url_for("assignments.show", assignment=assignment))


@routes.get("/assignments/<id:assignment>/exam/clock", MEMBERS)
def clock(assignment: Assignment) -> ResponseReturnValue:
    """For the countdown, which must learn of added time."""
    return {"seconds_left": own_sitting(assignment).seconds_left}
