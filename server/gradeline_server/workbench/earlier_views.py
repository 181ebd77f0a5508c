"""Starting again from other code: the starter, a submission, a kept draft or a teammate's."""

from collections.abc import Sequence

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from .. import blobs
from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..submissions.lists import history
from ..submissions.models import Submission
from ..submissions.services import team_of
from ..teams.drafts import note_opening
from ..teams.rosters import team_with
from ..web.access import MEMBERS, visit
from ..web.forms import refusals_flashed
from ..web.paging import Page, page_of
from ..web.routes import MAX_ID, Routes
from ..web.site import reading, writing
from ..web.transfers import zip_download
from .current import own_content, own_desk, replace_draft, starting_content
from .drafts import Content, Desk, saved_files
from .models import CodeDraft, KeptDraft

routes = Routes()


@routes.helper
def is_own_submission(submission: Submission) -> bool:
    with reading() as session:
        return team_of(session, submission.assignment_id, visit().user.id) == submission.team_id


@routes.helper
def is_in_editor(submission: Submission) -> bool:
    """Whether it was sent from the caller's draft, as that still stands."""
    with reading() as session:
        files = saved_files(session, submission.assignment_id, visit().user.id)
    return files is not None and blobs.pack_files(files).digest == submission.upload_digest


@routes.helper
def whole_list(items: Sequence[object]) -> Page[object]:
    """For `parts.table`, of a list that is never long."""
    return Page(items, 1, has_next=False)


@routes.get("/assignments/<id:assignment>/editor/earlier", MEMBERS)
def earlier(assignment: Assignment) -> ResponseReturnValue:
    user = visit().user
    with reading() as session:
        mates = {
            each.id: each for each in team_with(session, assignment, user) if each.id != user.id
        }
        drafts = select(CodeDraft.user_id, CodeDraft.saved_at).where(
            CodeDraft.assignment_id == assignment.id, CodeDraft.user_id.in_(mates)
        )
        return render_template(
            "workbench/earlier.html",
            assignment=assignment,
            submissions=page_of(session, history(assignment, user.id)),
            kept=session.scalars(own_desk(session, assignment).kept()).all(),
            teammates=[(mates[id], saved_at) for id, saved_at in session.execute(drafts)],
        )


@routes.post("/assignments/<id:assignment>/editor/open", MEMBERS)
def open_earlier(assignment: Assignment) -> ResponseReturnValue:
    with refusals_flashed():
        content, name = _chosen(assignment)
        replace_draft(assignment, content, f"Before you opened {name}")
        flash(f"This is {name}. What was here before is kept under Earlier versions.")
    return redirect(url_for("workbench.edit", assignment=assignment), 303)


@routes.get("/assignments/<id:assignment>/editor/download", MEMBERS)
def download_draft(assignment: Assignment) -> ResponseReturnValue:
    content, _ = own_content(assignment)
    with reading() as session:
        return zip_download(f"{assignment.current_version.title} draft", content.files(session))


def _chosen(assignment: Assignment) -> tuple[Content, str]:
    """Each query is over what is the caller's, so another's id finds nothing."""
    source, id = request.form.get("source"), request.form.get("id", 0, type=int)
    if source == "starter":
        return starting_content(current_folder(assignment)), "the starter code"
    if not 0 < id <= MAX_ID:
        abort(400, "Choose what to open from the list of earlier versions.")
    if source == "teammate":
        return _draft_of_teammate(assignment, id)
    with reading() as session:
        if source == "submission":
            own = history(assignment, visit().user.id).where(Submission.id == id)
            submission = session.scalar(own) or abort(404)
            files = blobs.get_files(session, submission.files_digest)
            return Content.of_blobs(files), f"submission {submission.number}"
        kept = session.scalar(own_desk(session, assignment).kept().where(KeptDraft.id == id))
        return Content.of_row(kept or abort(404)), "an earlier draft"


def _draft_of_teammate(assignment: Assignment, id: int) -> tuple[Content, str]:
    user = visit().user
    with writing() as session:
        team = team_with(session, assignment, user)
        mate = next((each for each in team if each.id == id != user.id), None) or abort(404)
        draft = Desk(session, assignment.id, id).draft or abort(404)
        note_opening(session, assignment, user, mate)
    return Content.of_row(draft), f"a copy of the draft of {mate.name}"
