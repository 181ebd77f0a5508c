"""The editor's page, and what its script asks of the server."""

from typing import Any

from flask import jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from gradeline_feedback import Report
from gradeline_pipeline.practice import allows_terminal, compiling_part, practice_part

from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..exams.current import own_sitting
from ..practice import services as practice
from ..refusal import Refusal
from ..submissions.intake import hand_in
from ..submissions.lists import history
from ..submissions.reading import report_of
from ..terminals.entry import prepare_terminals
from ..web import markdown
from ..web.access import MEMBERS, visit
from ..web.assets import asset_url, find_asset
from ..web.routes import Routes
from ..web.security import style_nonce
from ..web.site import reading, writing
from ..web.transfers import uploads
from .bundles import ASSETS
from .current import own_content, own_desk, readable_folder, shown_files
from .exchange import MAX_SAVE_BYTES, for_page, read_change
from .problems import problems_still_in

TOO_LATE = "Reached the server after the exam's time was up"
LEFT_BEHIND = "Typed in this browser while it couldn't save"

routes = Routes()
routes.helper(style_nonce)
routes.helper(readable_folder)


@routes.helper
def library_urls() -> dict[str, str]:
    """By file name. There are none until they are installed."""
    return {name.partition("/")[2]: asset_url(name) for name in ASSETS if find_asset(name)}


@routes.helper
def offers_editor(assignment: Assignment) -> bool:
    """Not where the work is a document, say."""
    folder = readable_folder(assignment)
    return bool(folder and (folder.steps or folder.starter or own_sitting(assignment).editor_only))


@routes.get("/assignments/<id:assignment>/editor", MEMBERS)
def edit(assignment: Assignment) -> ResponseReturnValue:
    folder, state = current_folder(assignment), _state(assignment)
    report = _latest_report(assignment)
    images = url_for("assignments.image", assignment=assignment, image="")
    return render_template(
        "workbench/edit.html",
        assignment=assignment,
        statement=markdown.to_html(folder.statement, images),
        state=state | {"problems": problems_still_in(report, state["texts"]) if report else []},
        sitting=own_sitting(assignment),
        compiles=compiling_part(folder) is not None and prepare_terminals(assignment),
        students_may_run=allows_terminal(folder),
        has_practice=practice_part(folder) is not None,
        first_files=[*folder.required_files, *folder.expected.work(folder.starter)],
    )


@routes.get("/assignments/<id:assignment>/editor/state", MEMBERS)
def state(assignment: Assignment) -> ResponseReturnValue:
    """For a page that comes back into view, or that has lost touch."""
    return jsonify(_state(assignment))


@routes.get("/assignments/<id:assignment>/editor/cost", MEMBERS)
def cost(assignment: Assignment) -> ResponseReturnValue:
    """Asked anew at Submit, since the page may have been open for hours."""
    return render_template("workbench/cost.html", assignment=assignment)


@routes.post("/assignments/<id:assignment>/editor", MEMBERS, max_bytes=MAX_SAVE_BYTES)
def save(assignment: Assignment) -> ResponseReturnValue:
    try:
        change = read_change(b"".join(content for _, content in uploads()))
    except Refusal as refusal:
        return jsonify(refusal=str(refusal))
    now, is_in_time = visit().arrived_at, own_sitting(assignment).takes_work
    with writing() as session:
        desk = own_desk(session, assignment)
        is_behind = desk.is_ahead_of(change)
        if not is_in_time or (is_behind and "left_behind" in request.form):
            desk.keep(change.content, LEFT_BEHIND if is_in_time else TOO_LATE, now)
            return jsonify(set_aside=True, time_up=not is_in_time)
        return jsonify(revision=desk.save(change, now), displaced=is_behind)


@routes.post("/assignments/<id:assignment>/editor/submit", MEMBERS)
def submit(assignment: Assignment) -> ResponseReturnValue:
    try:
        files = shown_files(assignment)
        no_credit = "no_credit" in request.form
        submission = hand_in(assignment, files, from_editor=True, no_credit=no_credit)
    except Refusal as refusal:
        return jsonify(refusal=str(refusal))
    return jsonify(url=url_for("submissions.show", submission=submission))


def _state(assignment: Assignment) -> dict[str, Any]:
    content, revision = own_content(assignment)
    return for_page(content) | {
        "revision": revision,
        "user": visit().user.id,
        "csrf_token": generate_csrf(),
    }


def _latest_report(assignment: Assignment) -> Report | None:
    """Of the caller's last submission or practice run, whichever is newer."""
    with reading() as session:
        submission = session.scalar(history(assignment, visit().user.id).limit(1))
        run = session.scalar(practice.runs_of(assignment.id, visit().user.id).limit(1))
        if run and (submission is None or run.created_at > submission.submitted_at):
            return practice.report_of(session, run)
        return report_of(session, submission) if submission else None
