"""Tickets for terminals, and the page on which staff run a submission."""

from typing import Any

from flask import jsonify, render_template, request
from flask.typing import ResponseReturnValue
from gradeline_pipeline.practice import allows_terminal, compiling_part
from pydantic import ValidationError

from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..exams.current import own_sitting
from ..refusal import Refusal
from ..submissions.models import Submission
from ..submissions.reading import mask_for
from ..web.access import MEMBERS, STAFF, visit
from ..web.routes import Routes
from ..web.site import reading, site
from ..workbench.current import readable_folder
from .arguments import split_arguments
from .entry import handover, prepare_terminals
from .handover import PATH
from .tickets import Ticket, Tickets

MAX_PROGRAM_CHARACTERS = 200

routes = Routes()


@routes.helper
def has_terminal(assignment: Assignment) -> bool:
    folder = readable_folder(assignment)
    return bool(handover() and folder and compiling_part(folder))


@routes.post("/assignments/<id:assignment>/terminal", MEMBERS)
def draft_ticket(assignment: Assignment) -> ResponseReturnValue:
    seconds_left = own_sitting(assignment).seconds_left
    if seconds_left == 0:
        return jsonify(refusal="The exam's time is up, so programs can't be run.")
    may_run = visit().is_staff or allows_terminal(current_folder(assignment))
    return _ticket(assignment, may_run=may_run, seconds_left=seconds_left)


@routes.get("/submissions/<id:submission>/terminal", STAFF)
def run_submission(submission: Submission) -> ResponseReturnValue:
    """It names nobody, as marking may be blind."""
    assignment = _assignment_of(submission)
    return render_template(
        "terminals/run.html",
        assignment=assignment,
        submission=submission,
        can_run=has_terminal(assignment) and prepare_terminals(assignment),
    )


@routes.post("/submissions/<id:submission>/terminal", STAFF)
def submission_ticket(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        is_masked = mask_for(session, submission) is not None
    return _ticket(_assignment_of(submission), submission_id=submission.id, is_masked=is_masked)


def _assignment_of(submission: Submission) -> Assignment:
    with reading() as session:
        return session.get_one(Assignment, submission.assignment_id)


def _ticket(assignment: Assignment, **terms: Any) -> ResponseReturnValue:
    if not has_terminal(assignment):
        return jsonify(refusal="Programs can't be run here. You can still submit.")
    form = request.form
    try:
        ticket = Ticket(
            # The request had the page's CSRF token, so its origin is the site's, proxy or not.
            origin=request.origin or request.host_url.rstrip("/"),
            user_id=visit().user.id,
            version_id=assignment.current_version.id,
            is_staff=visit().is_staff,
            program=form.get("program", "")[:MAX_PROGRAM_CHARACTERS],
            arguments=split_arguments(form.get("arguments", "")),
            rows=form.get("rows", 24, type=int),
            columns=form.get("columns", 80, type=int),
            **terms,
        )
    except Refusal as refusal:
        return jsonify(refusal=str(refusal))
    except ValidationError:
        return jsonify(refusal="A terminal can't have that size. Resize the window, and try again.")
    return jsonify(socket=f"{PATH}?{Tickets(site().settings.secret_key).issue(ticket)}")
