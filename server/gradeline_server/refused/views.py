"""Staff list refused uploads, download one, or make a submission of it."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..assignments.models import Assignment
from ..grades.students import refuse_if_blind, searched, students_of
from ..jobs import queue
from ..submissions.intake import record_entry
from ..submissions.models import Submission, TeamMember
from ..submissions.services import GRADE, add_submission
from ..web.access import STAFF, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import zip_download
from .models import RefusedUpload

routes = Routes()

LIST = "/assignments/<id:assignment>/refused"
_NEXT_SUBMITTED_AT = (
    select(func.min(Submission.submitted_at))
    .join(TeamMember, TeamMember.team_id == Submission.team_id)
    .where(TeamMember.assignment_id == RefusedUpload.assignment_id)
    .where(TeamMember.user_id == RefusedUpload.user_id)
    .where(Submission.submitted_at > RefusedUpload.sent_at, ~Submission.no_credit)
    .scalar_subquery()
)


@routes.get(LIST, STAFF)
def index(assignment: Assignment) -> ResponseReturnValue:
    students = searched(students_of(assignment.course_id), assignment.course_id)
    listed = (
        select(RefusedUpload)
        .filter_by(assignment_id=assignment.id)
        .where(RefusedUpload.user_id.in_(students.with_only_columns(User.id).order_by(None)))
        .order_by(_NEXT_SUBMITTED_AT.is_not(None), RefusedUpload.id.desc())
    )
    with reading() as session:
        refuse_if_blind(session, assignment.id)
        page = page_of(session, listed)
        facts = select(RefusedUpload.id, User, _NEXT_SUBMITTED_AT).join(User)
        facts = facts.where(RefusedUpload.id.in_([each.id for each in page.items]))
        about = {id: rest for id, *rest in session.execute(facts)}
    return render_template("refused/index.html", assignment=assignment, page=page, about=about)


@routes.get(f"{LIST}/<id:refused_id>/download", STAFF)
def download(assignment: Assignment, refused_id: int) -> ResponseReturnValue:
    with reading() as session:
        refused, student = _found(session, assignment, refused_id)
        files = blobs.get_files(session, refused.files_digest)
    return zip_download(f"{student.username} refused", files)


@routes.post(f"{LIST}/<id:refused_id>", STAFF)
def take_in(assignment: Assignment, refused_id: int) -> ResponseReturnValue:
    with writing() as session:
        refused, student = _found(session, assignment, refused_id)
        if refused.submission_id is None:
            record_entry(session, assignment, student, refused.sent_at)
            refused.submission_id = add_submission(
                session,
                assignment_id=assignment.id,
                user_id=student.id,
                upload_digest=refused.upload_digest,
                files_digest=refused.files_digest,
                arrived_at=refused.sent_at,
                entered_by_id=visit().user.id,
            ).id
            queue.add(session, GRADE, refused.submission_id, visit().user.id)
    flash("It is graded as it was sent. To put it right, press Grade, and then Mend.")
    return redirect(url_for("submissions.show", submission=refused.submission_id), 303)


def _found(session: Session, assignment: Assignment, id: int) -> tuple[RefusedUpload, User]:
    refuse_if_blind(session, assignment.id)
    own = select(RefusedUpload).filter_by(id=id, assignment_id=assignment.id)
    refused = session.scalar(own) or abort(404)
    sender = students_of(assignment.course_id).where(User.id == refused.user_id)
    return refused, session.scalar(sender) or abort(404)
