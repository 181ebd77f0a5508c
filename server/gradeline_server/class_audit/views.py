"""The instructors' pages of an audit. They mix students' code, so TAs don't see them."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..similarity.reading import works_of
from ..submissions.models import Submission
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, site, writing
from . import services
from .models import AuditFinding, ClassAudit

routes = Routes()

HOME = "/assignments/<id:assignment>/class-audit"
NAMED_IN_LIST = 8


@routes.get(HOME, INSTRUCTORS)
def show(assignment: Assignment) -> ResponseReturnValue:
    findings = select(AuditFinding).filter_by(assignment_id=assignment.id)
    with reading() as session:
        audit = session.get(ClassAudit, assignment.id)
        page = page_of(session, findings.order_by(AuditFinding.number))
        ids = {id for it in page.items for id in (it.submission_id, *it.caught_ids[:NAMED_IN_LIST])}
        return render_template(
            "class_audit/show.html",
            assignment=assignment,
            audit=audit,
            summary=services.Summary.model_validate(audit.summary if audit else {}),
            progress=audit and not audit.finished_at and services.progress_of(session, audit),
            page=page,
            works=works_of(session, assignment, ids),
            named=NAMED_IN_LIST,
            max_hint=services.MAX_HINT_CHARACTERS,
        )


@routes.get(f"{HOME}/progress", INSTRUCTORS)
def progress(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        audit = session.get(ClassAudit, assignment.id)
        if audit is None or audit.finished_at:
            return {"running": False, "progress": "Done."}
        return {"running": True, "progress": services.progress_of(session, audit)}


@routes.post(HOME, INSTRUCTORS)
def start(assignment: Assignment) -> ResponseReturnValue:
    with refusals_flashed(), writing() as session:
        services.start(session, assignment.id, actor_id=visit().user.id)
    return redirect(url_for("class_audit.show", assignment=assignment))


@routes.post(f"{HOME}/stop", INSTRUCTORS)
def stop(assignment: Assignment) -> ResponseReturnValue:
    with writing() as session:
        services.stop(session, assignment.id)
    return redirect(url_for("class_audit.show", assignment=assignment))


@routes.get(f"{HOME}/<id:finding_number>", INSTRUCTORS)
def caught(assignment: Assignment, finding_number: int) -> ResponseReturnValue:
    with reading() as session:
        finding = _finding(session, assignment, finding_number)
        ids = select(Submission.id).where(Submission.id.in_(finding.caught_ids))
        page = page_of(session, ids.order_by(Submission.id))
        works = works_of(session, assignment, page.items)
    return render_template(
        "class_audit/caught.html", assignment=assignment, finding=finding, page=page, works=works
    )


@routes.post(f"{HOME}/<id:finding_number>", INSTRUCTORS)
def add(assignment: Assignment, finding_number: int) -> ResponseReturnValue:
    with reading() as session:
        finding = _finding(session, assignment, finding_number)
    hint = request.form.get("hint", finding.candidate["hint"])
    with refusals_flashed():
        regrade = services.add_test(
            site().database, assignment, finding, hint, actor_id=visit().user.id
        )
        flash("The test is in a new version. No grade changes until you apply this regrade.")
        return redirect(url_for("regrading.show", regrade=regrade))
    return redirect(url_for("class_audit.show", assignment=assignment))


def _finding(session: Session, assignment: Assignment, number: int) -> AuditFinding:
    return session.get(AuditFinding, (assignment.id, number)) or abort(404)
