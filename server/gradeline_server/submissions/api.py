"""Submissions in the API."""

from datetime import datetime
from typing import Literal

from flask import Response, abort
from gradeline_feedback import Report
from pydantic import AwareDatetime, BaseModel, Field, RootModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..api.routes import ApiRoutes, Created, Given, Listing, json_reply
from ..assignments.models import Assignment
from ..assignments.visited import visited_assignment
from ..marking.blind import alias
from ..web.access import INSTRUCTORS, MEMBERS, visit
from ..web.paging import page_of
from ..web.routes import MAX_ID
from ..web.site import reading
from ..web.transfers import uploads
from . import lists
from .behalf_views import hand_in_for
from .intake import hand_in
from .models import Submission
from .polls import own_waiting
from .reading import AUTHORS_AND_STAFF, is_blinded, report_of, scores_of, within_reach
from .services import at_place, progress, waiting

routes = ApiRoutes()


class SubmissionFields(BaseModel):
    no_credit: bool = Field(
        default=False, description="After the close: grade it for feedback, and never count it."
    )


class BehalfFields(Given):
    student: str = Field(description="Their username.")
    as_of: AwareDatetime | None = Field(
        default=None, description="When it counts as submitted, with a zone. By default, now."
    )


class Identified(BaseModel):
    id: int
    submission: str = Field(description="The id, as text: `grade --json` has the path here.")
    submitted_at: datetime
    no_credit: bool
    by_staff: bool = Field(description="Staff submitted it for the student.")


class Waiting(Identified):
    status: Literal["queued", "running"]
    score: None = None
    max_score: float
    place: int | None = Field(description="While it is queued: 1 if it is next.")


class Finished(Report, Identified):
    pass


class SubmissionReply(RootModel[Waiting | Finished]):
    pass


class Whose(Given):
    user_id: int | None = Field(
        default=None, ge=1, le=MAX_ID, description="For staff: only this student's team's."
    )


class ListedSubmission(BaseModel):
    id: int
    number: int = Field(description="Its place among its team's submissions, from 1.")
    username: str
    submitted_at: datetime
    no_credit: bool
    by_staff: bool = Field(description="Staff submitted it for the student.")
    status: str = Field(description="That of its result, or `queued` until it has one.")
    score: float | None = Field(description="Null unless graded and not withheld.")


@routes.upload("/api/assignments/<id:assignment>/submissions", MEMBERS)
def create_submission(assignment: Assignment, fields: SubmissionFields) -> Created:
    """Hands in files, or archives of them. It answers once they are stored."""
    return Created(id=hand_in(assignment, uploads(), no_credit=fields.no_credit).id)


@routes.upload("/api/assignments/<id:assignment>/submit-for", INSTRUCTORS)
def create_submission_for(assignment: Assignment, fields: BehalfFields) -> Created:
    """Hands in a student's work for them. It passes the close and the limits on attempts."""
    return Created(id=hand_in_for(assignment, fields.student, uploads(), fields.as_of).id)


@routes.read("/api/assignments/<id:assignment>/submissions", MEMBERS)
def list_submissions(assignment: Assignment, query: Whose) -> Listing[ListedSubmission]:
    """The caller's submissions, or their students' for staff, newest first."""
    if visit().is_staff and query.user_id:
        listed = lists.history(assignment, query.user_id).where(within_reach())
    elif visit().is_staff:
        listed = select(Submission).filter_by(assignment_id=assignment.id)
        listed = listed.where(within_reach()).order_by(Submission.id.desc())
    else:
        listed = lists.history(assignment, visit().user.id)
    with reading() as session:
        page = page_of(session, listed)
        authors = select(User).where(User.id.in_({each.submitter_id for each in page.items}))
        usernames = {user.id: user.username for user in session.scalars(authors)}
        blinded = is_blinded(session, assignment.id)
    if blinded and query.user_id:
        abort(403, "This assignment is graded blind, so a TA can't look up a student's work.")
    scores = scores_of(page.items, assignment)
    items = [
        ListedSubmission(
            id=each.id,
            number=each.number,
            username=alias(each.team_id) if blinded else usernames[each.submitter_id],
            submitted_at=each.submitted_at,
            no_credit=each.no_credit,
            by_staff=each.entered_by_id is not None,
            status=each.current_result.status if each.current_result else "queued",
            score=scores[each.id].points if each.current_result else None,
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)


def _still_waiting(session: Session, submission: int) -> Response | None:
    if not (found := own_waiting(session, submission)):
        return None
    known = {"id": submission, "submission": str(submission), "no_credit": False, "by_staff": False}
    facts = found._asdict() | {"status": at_place(found.place).status}
    return json_reply(Waiting.model_validate(known | facts))


@routes.read("/api/submissions/<id:submission>", AUTHORS_AND_STAFF, shortcut=_still_waiting)
def get_submission(submission: Submission) -> SubmissionReply:
    """The result, as far as the caller may see it; before that, its place in the queue."""
    with reading() as session:
        if not (reached := waiting(session, submission)):
            if submission.current_result is None:
                submission = session.get_one(Submission, submission.id)
            reached = progress(session, submission)
        known = Identified(
            id=submission.id,
            submission=str(submission.id),
            submitted_at=submission.submitted_at,
            no_credit=submission.no_credit,
            by_staff=submission.entered_by_id is not None,
        )
        if submission.current_result and (report := report_of(session, submission)):
            return SubmissionReply(Finished(**dict(known), **dict(report)))
        version = visited_assignment(session, submission.assignment_id).current_version
    facts = {"status": reached.status, "place": reached.place, "max_score": version.max_score}
    return SubmissionReply(Waiting.model_validate(dict(known) | facts))
