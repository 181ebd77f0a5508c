"""Practice runs, from the editor or by upload, and their reports."""

from collections.abc import Sequence
from typing import Any

from flask import abort, jsonify, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import to_html
from gradeline_pipeline import RejectedUpload, read_upload
from gradeline_pipeline.practice import practice_part

from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..deadlines.visibility import is_hidden
from ..exams.current import admit_work, own_sitting
from ..refusal import Refusal
from ..web.access import MEMBERS, Rule, visit
from ..web.routes import Routes, Thing
from ..web.site import reading, site
from ..web.transfers import MAX_REQUEST_BYTES, download, uploads
from ..workbench.current import shown_files
from .models import PracticeRun
from .services import report_of, runs_of, start_practice

OWNER = Rule(
    "the person who ran it", lambda visit: visit.things["practice_run"].user_id == visit.user.id
)

routes = Routes(
    practice_run=Thing(
        PracticeRun,
        lambda session, run: session.get_one(Assignment, run.assignment_id).course,
        hidden_from=lambda session, run, visit: is_hidden(
            session, session.get_one(Assignment, run.assignment_id), visit
        ),
    )
)


@routes.get("/assignments/<id:assignment>/practice", MEMBERS)
def index(assignment: Assignment, refusal: str = "") -> ResponseReturnValue:
    with reading() as session:
        runs = session.scalars(runs_of(assignment.id, visit().user.id)).all()
    part = practice_part(current_folder(assignment))
    page = render_template(
        "practice/index.html",
        assignment=assignment,
        part=part,
        runs=runs,
        refusal=refusal,
        editor_only=own_sitting(assignment).editor_only,
    )
    return page, 422 if refusal else 200


@routes.post("/assignments/<id:assignment>/practice", MEMBERS, max_bytes=MAX_REQUEST_BYTES)
def upload(assignment: Assignment) -> ResponseReturnValue:
    try:
        return redirect(_start(assignment, uploads(), from_editor=False), 303)
    except Refusal as refusal:
        return index(assignment, str(refusal))


@routes.post("/assignments/<id:assignment>/editor/practice", MEMBERS)
def practise_draft(assignment: Assignment) -> ResponseReturnValue:
    try:
        return jsonify(url=_start(assignment, shown_files(assignment), from_editor=True))
    except Refusal as refusal:
        return jsonify(refusal=str(refusal))


@routes.get("/practice/<id:practice_run>", OWNER)
def show(practice_run: PracticeRun) -> ResponseReturnValue:
    with reading() as session:
        assignment = session.get_one(Assignment, practice_run.assignment_id)
    return render_template("practice/show.html", assignment=assignment, **_state(practice_run))


@routes.get("/practice/<id:practice_run>/state", OWNER)
def state(practice_run: PracticeRun) -> ResponseReturnValue:
    return render_template("practice/state.html", **_state(practice_run))


@routes.get("/practice/<id:practice_run>/attachments/<id:number>", OWNER)
def attachment(practice_run: PracticeRun, number: int) -> ResponseReturnValue:
    with reading() as session:
        report = report_of(session, practice_run) or abort(404)
    found = report.attachment(number) or abort(404)
    return download(found.name, found.content)


def _start(assignment: Assignment, sent: Sequence[tuple[str, bytes]], *, from_editor: bool) -> str:
    admit_work(assignment, from_editor=from_editor)
    folder = current_folder(assignment)
    if practice_part(folder) is None:
        raise Refusal("This assignment has no practice runs.")
    try:
        files = read_upload(sent, folder)
    except RejectedUpload as rejection:
        raise Refusal(str(rejection)) from None
    run = start_practice(site().database, assignment.id, visit().user.id, files, visit().arrived_at)
    return url_for("practice.show", practice_run=run)


def _state(run: PracticeRun) -> dict[str, Any]:
    with reading() as session:
        report = report_of(session, run)
    html = report and to_html(
        report, lambda each: url_for("practice.attachment", practice_run=run, number=each.number)
    )
    return {"run": run, "report": html}
