"""An instructor's pages for a regrade: start it, read its preview, apply it, undo it."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import Reader, Report, report_for, to_html
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Course
from ..dashboard.facts import ids_in
from ..submissions.models import StoredResult, Submission
from ..submissions.services import load_result
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, site, writing
from ..web.transfers import download
from . import applying, services
from .models import Outcome, Regrade, RegradeItem
from .preview import preview_of


def _course_of(session: Session, regrade: Regrade) -> Course:
    return session.get_one(Assignment, regrade.assignment_id).course


routes = Routes(
    regrade=Thing(Regrade, _course_of),
    regrade_item=Thing(
        RegradeItem,
        lambda session, item: _course_of(session, session.get_one(Regrade, item.regrade_id)),
    ),
)


routes.helper(ids_in)


@routes.get("/assignments/<id:assignment>/regrades", INSTRUCTORS)
def index(assignment: Assignment) -> ResponseReturnValue:
    newest_first = (
        select(Regrade).filter_by(assignment_id=assignment.id).order_by(Regrade.id.desc())
    )
    with reading() as session:
        page = page_of(session, newest_first)
    return render_template("regrading/index.html", assignment=assignment, page=page)


@routes.post("/assignments/<id:assignment>/regrades", INSTRUCTORS)
def start(assignment: Assignment) -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        return _to(services.start(session, assignment.id, actor_id=visit().user.id))
    return redirect(url_for("regrading.index", assignment=assignment))


@routes.get("/regrades/<id:regrade>", INSTRUCTORS)
def show(regrade: Regrade) -> ResponseReturnValue:
    with reading() as session:
        return render_template(
            "regrading/show.html",
            assignment=session.get_one(Assignment, regrade.assignment_id),
            regrade=regrade,
            outcomes=services.outcomes_of(session, regrade),
            is_live=services.is_live(session, regrade),
            may_undo=applying.is_latest_applied(session, regrade),
            edition=applying.edition_of(regrade),
            preview=regrade.compared_at and preview_of(session, regrade),
        )


@routes.get("/regrades/<id:regrade>/progress", INSTRUCTORS)
def progress(regrade: Regrade) -> ResponseReturnValue:
    """For the page's script to poll."""
    with reading() as session:
        is_over = regrade.compared_at or regrade.comparison_failure
        return {
            "done": regrade.submission_count
            - services.outcomes_of(session, regrade)[Outcome.WAITING],
            "over": bool(is_over) or not services.is_live(session, regrade),
        }


@routes.post("/regrades/<id:regrade>/apply", INSTRUCTORS)
def apply(regrade: Regrade) -> ResponseReturnValue:
    with refusals_flashed():
        applying.apply(
            site().database,
            regrade.id,
            seen=request.form.get("seen", ""),
            never_lower="never_lower" in request.form,
            actor_id=visit().user.id,
        )
        flash("Applied. Students now have the new results.")
    return _to(regrade)


@routes.post("/regrades/<id:regrade>/refresh", INSTRUCTORS)
def refresh(regrade: Regrade) -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        services.refresh(session, regrade.id, actor_id=visit().user.id)
    return _to(regrade)


@routes.post("/regrades/<id:regrade>/discard", INSTRUCTORS)
def discard(regrade: Regrade) -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        services.discard(session, regrade.id, actor_id=visit().user.id)
    return _to(regrade)


@routes.post("/regrades/<id:regrade>/undo", INSTRUCTORS)
def undo(regrade: Regrade) -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        applying.undo(session, regrade.id, actor_id=visit().user.id)
    return _to(regrade)


@routes.get("/regraded/<id:regrade_item>", INSTRUCTORS)
def new_report(regrade_item: RegradeItem) -> ResponseReturnValue:
    with reading() as session:
        submission = session.get_one(Submission, regrade_item.submission_id)
        report = _report(session, regrade_item)
        return render_template(
            "regrading/report.html",
            assignment=session.get_one(Assignment, submission.assignment_id),
            item=regrade_item,
            submission=submission,
            submitter=session.get_one(User, submission.submitter_id),
            report=report
            and to_html(
                report,
                attachment_url=lambda each: url_for(
                    "regrading.attachment", regrade_item=regrade_item, number=each.number
                ),
            ),
        )


@routes.get("/regraded/<id:regrade_item>/attachments/<id:number>", INSTRUCTORS)
def attachment(regrade_item: RegradeItem, number: int) -> ResponseReturnValue:
    with reading() as session:
        report = _report(session, regrade_item) or abort(404)
    found = report.attachment(number) or abort(404)
    return download(found.name, found.content)


def _report(session: Session, item: RegradeItem) -> Report | None:
    if item.new_result_id is None:
        return None
    result = load_result(session, session.get_one(StoredResult, item.new_result_id))
    return report_for(result, Reader(staff=True))


def _to(regrade: Regrade) -> ResponseReturnValue:
    return redirect(url_for("regrading.show", regrade=regrade))
