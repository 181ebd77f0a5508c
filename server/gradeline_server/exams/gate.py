"""Keeps all of an exam from students who are elsewhere, or who haven't started."""

from flask import abort, make_response, render_template, request
from werkzeug import Response

from ..assignments.models import Assignment
from ..assignments.visited import visited_assignment
from ..submissions.models import Submission
from ..web.access import Visit
from ..web.site import reading, site
from .addresses import admits
from .current import own_sitting

BEFORE_THE_START = {"exams.start", "teams.own", "teams.invite", "teams.answer", "teams.leave"}
"""Routes that show nothing of the exam. Of these, only the start needs an allowed address."""
FRONT_PAGE = "assignments.show"


def check(visit: Visit) -> Response | None:
    """For the guard. It covers every route whose address names the exam, or work in it."""
    assignment = None if visit.is_staff else assignment_of(visit)
    if assignment is None:
        return None
    sitting, endpoint = own_sitting(assignment), request.endpoint
    if endpoint in BEFORE_THE_START and endpoint != "exams.start":
        return None
    refusal = "" if admits(sitting.address_ranges, caller_address()) else _elsewhere()
    if endpoint == FRONT_PAGE and (refusal or sitting.awaits_start):
        page = render_template("exams/lobby.html", assignment=assignment, refusal=refusal)
        return make_response(page, 403 if refusal else 200)
    if refusal:
        abort(403, refusal)
    if sitting.awaits_start and endpoint not in BEFORE_THE_START:
        abort(403, "You haven't started this exam. Open the assignment's page, and choose Start.")
    return None


def assignment_of(visit: Visit) -> Assignment | None:
    for thing in visit.things.values():
        if isinstance(thing, Assignment):
            return thing
    for thing in visit.things.values():
        with reading() as session:
            if submission_id := getattr(thing, "submission_id", None):
                thing = session.get_one(Submission, submission_id)
            if assignment_id := getattr(thing, "assignment_id", None):
                return visited_assignment(session, assignment_id)
    return None


def caller_address() -> str | None:
    """None if the proxies in front are not those of the settings.

    The peer is then a proxy, whose own address may well lie in a campus's range.
    """
    hops = site().settings.proxies
    if hops:
        is_known = len(request.headers.get("X-Forwarded-For", "").split(",")) >= hops
        is_known = is_known and "X-Forwarded-For" in request.headers
    else:
        is_known = not any(
            each in request.headers for each in ("X-Forwarded-For", "X-Real-IP", "Forwarded")
        )
    return request.remote_addr if is_known else None


def _elsewhere() -> str:
    if address := caller_address():
        return (
            f"This exam is open only in the places that your instructor chose, and your address, "
            f"{address}, is not in one. Use the exam room's network, with any VPN turned off."
        )
    return (
        "This exam is open only in the places that your instructor chose, and the server can't "
        "tell where you are, as you reach it through a proxy that it doesn't know. Tell your "
        "instructor."
    )
