"""The page on which staff grade one submission, and what its script asks for."""

from flask import flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import comment_html, format_signed
from sqlalchemy import false

from .. import blobs
from ..assignments.models import Assignment
from ..refusal import Refusal
from ..submissions.models import Submission
from ..submissions.reading import is_blinded, within_reach
from ..web.access import STAFF, visit
from ..web.forms import search_text
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import zip_download
from . import actions, carrying, piles, presence
from .blind import alias, is_blind, mask_of
from .desk import Desk, stamp_of
from .earlier import earlier_comments
from .marks import Conflict
from .models import Sheet
from .selection import kept_arguments, opened, selection_of
from .work import Work, work_of

routes = Routes()
routes.helper(comment_html)
routes.helper(format_signed)


@routes.helper
def alias_for_caller(submission: Submission) -> str:
    """What stands for its authors' names, or nothing if the caller may read them."""
    with reading() as session:
        hidden = is_blinded(session, submission.assignment_id)
    return (
        alias(submission.team_id) if hidden and submission.submitter_id != visit().user.id else ""
    )


@routes.get("/submissions/<id:submission>/marking", STAFF)
def sheet(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        work = work_of(session, submission)
    if work is None:
        flash("This submission can be graded once its automatic result is here.", "bad")
        return redirect(url_for("submissions.show", submission=submission))
    opened(work.assignment)
    _bring_marks_over(work)
    with reading() as session:
        return render_template("marking/sheet.html", **Desk(session, work).context())


@routes.post("/submissions/<id:submission>/marking", STAFF)
def act(submission: Submission) -> ResponseReturnValue:
    """Does one thing, and answers with the page as it then is."""
    with reading() as session:
        work = work_of(session, submission)
    if work is None:
        raise Refusal("This submission has no result yet.")
    reply: dict[str, object] = {}
    try:
        reply["mark"] = actions.perform(work)
    except Refusal as refusal:
        reply["refusal"] = str(refusal)
        reply["revision"] = refusal.revision if isinstance(refusal, Conflict) else None
    if "refusal" in reply or "leaving" not in request.form:
        reply["html"] = _desk_html(work)
    else:
        with reading() as session:
            user_id, now = visit().user.id, visit().arrived_at
            reply["taken"] = list(presence.others(session, work.assignment.id, user_id, now))
    return jsonify(reply)


@routes.post("/submissions/<id:submission>/marking/presence", STAFF)
def poll(submission: Submission) -> ResponseReturnValue:
    """Says who else is here, and gives the page again if it differs from the caller's."""
    user_id, now = visit().user.id, visit().arrived_at
    with reading() as session:
        is_known = presence.is_known(session, submission, user_id, now)
        others = presence.others(session, submission.assignment_id, user_id, now)
        has_changed = stamp_of(session, submission) != request.form.get("stamp")
        work = work_of(session, submission) if has_changed else None
    if not is_known:
        with writing() as session:
            presence.arrive(session, submission, user_id, now)
    html = work and _desk_html(work)
    return jsonify(others=others.get(submission.id, []), taken=list(others), html=html)


@routes.get("/submissions/<id:submission>/marking/next", STAFF)
def following(submission: Submission) -> ResponseReturnValue:
    """Apart from the page, which then needn't wait for a look at the whole class."""
    with reading() as session:
        assignment = session.get_one(Assignment, submission.assignment_id)
        papers = selection_of(session, assignment, blind=is_blind(session, assignment.id)).papers
        taken = presence.others(session, assignment.id, visit().user.id, visit().arrived_at)
    paper = piles.next_ungraded(papers, submission.team_id, taken)
    return jsonify(
        id=paper and paper.submission_id,
        url=paper and url_for("marking.sheet", submission=paper.submission_id, **kept_arguments()),
        done=sum(each.state.is_done for each in papers),
        total=len(papers),
    )


@routes.get("/assignments/<id:assignment>/marking/earlier", STAFF)
def earlier(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        # Someone else's comment may name its student.
        reached = false() if is_blind(session, assignment.id) else within_reach()
        return jsonify(
            earlier_comments(session, assignment.id, search_text(), visit().user.id, reached)
        )


@routes.get("/submissions/<id:submission>/marking/download", STAFF)
def masked_files(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        files = mask_of(session, submission).files(
            blobs.get_files(session, submission.files_digest)
        )
    return zip_download(alias(submission.team_id), files)


def _desk_html(work: Work) -> str:
    with reading() as session:
        return render_template("marking/desk.html", **Desk(session, work).context())


def _bring_marks_over(work: Work) -> None:
    """Only to the submission that counts, and only while that changes no one's grade."""
    with reading() as session:
        own = session.get(Sheet, work.submission.id)
        if work.assignment.course.archived or (own and own.finished_at):
            return
        plan = carrying.plan_for(session, work.submission)
        if plan is None or Desk(session, work).counting() is not work.submission:
            return
    with writing() as session:
        own = session.get(Sheet, work.submission.id)
        if not (own and own.finished_at):
            carrying.carry(session, work, plan, actor_id=visit().user.id)
