"""Uploading, and following a submission from the queue to its report."""

from functools import lru_cache
from typing import Any

from flask import Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import to_html
from gradeline_pipeline import MAX_UPLOAD_BYTES
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.views import assignment_page
from ..assignments.visited import visited_assignment
from ..deadlines.counting import counted
from ..deadlines.visibility import is_hidden
from ..grades.grades import grades_from
from ..grades.students import blind_ids
from ..marking.beside import comment_actions
from ..refusal import Refusal
from ..web.access import MEMBERS, visit
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading
from ..web.transfers import MAX_REQUEST_BYTES, download, uploads, zip_download
from . import lists
from .intake import hand_in, may_upload
from .models import Submission, TeamMember
from .polls import own_waiting
from .reading import (
    AUTHORS_AND_STAFF,
    failed_regrade_of,
    has_job,
    mask_for,
    reader_of,
    report_of,
    scores_of,
)
from .services import progress, waiting

routes = Routes(
    submission=Thing(
        Submission,
        lambda session, submission: visited_assignment(session, submission.assignment_id).course,
        lambda submission: select(TeamMember.user_id).filter_by(team_id=submission.team_id),
        lambda session, submission, visit: is_hidden(
            session, visited_assignment(session, submission.assignment_id), visit
        ),
    )
)
routes.helper(may_upload)
routes.helper(reader_of)
routes.helper(scores_of)


@routes.helper
def max_upload_bytes() -> int:
    return MAX_UPLOAD_BYTES


def history_page(assignment: Assignment, user: User) -> str:
    key = (assignment.id, user.id)
    with reading() as session:
        page = page_of(session, lists.history(assignment, user.id))
        standings = counted(
            session, [assignment], [user.id], visit().arrived_at, staff=visit().is_staff
        )
        grades = grades_from(session, [assignment], standings, staff=visit().is_staff)
        is_blind = blind_ids(session, [assignment.id])
    return render_template(
        "submissions/history.html",
        assignment=assignment,
        user=user,
        page=page,
        standing=standings[key],
        grade=None if is_blind else grades[key],
    )


def hand_in_and_show(assignment: Assignment, sent: list[tuple[str, bytes]]) -> ResponseReturnValue:
    try:
        submission = hand_in(assignment, sent, no_credit="no_credit" in request.form)
    except Refusal as refusal:
        return assignment_page(assignment, str(refusal)), 422
    return redirect(url_for("submissions.show", submission=submission), 303)


@routes.post("/assignments/<id:assignment>/submissions", MEMBERS, max_bytes=MAX_REQUEST_BYTES)
def upload(assignment: Assignment) -> ResponseReturnValue:
    return hand_in_and_show(assignment, uploads())


@routes.get("/assignments/<id:assignment>/submissions", MEMBERS)
def own_history(assignment: Assignment) -> ResponseReturnValue:
    return history_page(assignment, visit().user)


@routes.get("/submissions/<id:submission>", AUTHORS_AND_STAFF)
def show(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        assignment = visited_assignment(session, submission.assignment_id)
        submitter = session.get_one(User, submission.submitter_id)
    return render_template(
        "submissions/show.html", assignment=assignment, submitter=submitter, **_state(submission)
    )


def _still_waiting(session: Session, submission: int) -> Response | None:
    found = own_waiting(session, submission)
    return found and Response(_pending_html(found.place))


@lru_cache(maxsize=1024)
def _pending_html(place: int | None) -> str:
    return render_template("submissions/pending.html", place=place, report=None)


@routes.get("/submissions/<id:submission>/state", AUTHORS_AND_STAFF, shortcut=_still_waiting)
def state(submission: Submission) -> ResponseReturnValue:
    """The part of the page that changes, for its script to poll."""
    with reading() as session:
        assignment = visited_assignment(session, submission.assignment_id)
    return render_template("submissions/polled.html", assignment=assignment, **_state(submission))


@routes.get("/submissions/<id:submission>/download", AUTHORS_AND_STAFF)
def download_files(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        mask = mask_for(session, submission)
        sent = blobs.get_named(session, submission.upload_digest)
        if len(sent) == 1 and not mask:
            return download(*sent[0])
        files = blobs.get_files(session, submission.files_digest)
    return zip_download(f"submission-{submission.id}", mask.files(files) if mask else files)


@routes.get("/submissions/<id:submission>/attachments/<id:number>", AUTHORS_AND_STAFF)
def attachment(submission: Submission, number: int) -> ResponseReturnValue:
    with reading() as session:
        report = report_of(session, submission) or abort(404)
    found = report.attachment(number) or abort(404)
    return download(found.name, found.content)


def _state(submission: Submission) -> dict[str, Any]:
    with reading() as session:
        if reached := waiting(session, submission):
            pending, report, failure = True, None, None
        else:
            # The job first: one that has ended by now has left its result for the next read.
            pending = has_job(session, submission)
            submission = session.get_one(Submission, submission.id)
            reached = progress(session, submission)
            report = report_of(session, submission)
            failure = failed_regrade_of(session, submission)
    html = report and to_html(
        report,
        attachment_url=lambda each: url_for(
            "submissions.attachment", submission=submission, number=each.number
        ),
        beside=comment_actions(submission),
    )
    return {
        "submission": submission,
        "place": reached.place,
        "pending": pending,
        "report": html,
        "shown": report,
        "failed_regrade": failure,
    }
