"""Trying a draft, and following the trial to its report."""

from typing import Any

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import Reader, Report, report_for, to_html
from gradeline_sdk import Result
from sqlalchemy import select
from sqlalchemy.orm import Session, aliased, defer

from .. import blobs
from ..accounts.models import User
from ..courses.models import Course
from ..jobs import queue
from ..jobs.models import Job
from ..refusal import Refusal
from ..submissions.models import Submission, Team
from ..web.access import INSTRUCTORS, visit
from ..web.routes import MAX_ID, Routes, Thing
from ..web.site import reading, site
from ..web.transfers import MAX_REQUEST_BYTES, download, uploads
from .models import Draft, Trial
from .pages import draft_page, snapshot
from .starts import draft_of
from .trials import TRIAL, Uploads, start_trial, trials_of


def _course_of(session: Session, trial: Trial) -> Course:
    return session.get_one(Course, session.get_one(Draft, trial.draft_id).course_id)


routes = Routes(trial=Thing(Trial, _course_of))


@routes.helper
def is_tried(draft: Draft) -> bool:
    latest = trials_of(draft.id).with_only_columns(Trial.revision).limit(1)
    with reading() as session:
        return session.scalar(latest) == draft.revision


@routes.get("/drafts/<id:draft>/trials", INSTRUCTORS)
def trials(draft: Draft) -> ResponseReturnValue:
    return _trials_page(draft, request.args.get("trial", type=int))


@routes.post("/drafts/<id:draft>/trials", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def try_draft(draft: Draft) -> ResponseReturnValue:
    if request.form.get("on") == "solution":
        return _trying(draft, "The model solution", None)
    if "submission" in request.form:
        with reading() as session:
            own = select(Submission).filter_by(assignment_id=draft.assignment_id)
            chosen = _chosen_id("submission")
            submission = session.scalar(own.filter_by(id=chosen)) or abort(404)
        return _trying_submission(draft, submission)
    if "again" in request.form:
        with reading() as session:
            chosen = _chosen_id("again")
            trial = session.scalar(trials_of(draft.id).where(Trial.id == chosen)) or abort(404)
            sent = blobs.get_named(session, trial.upload_digest) if trial.upload_digest else None
        return _trying(draft, trial.label, sent)
    sent = uploads()
    return _trying(draft, ", ".join(name for name, _ in sent), sent)


@routes.post("/submissions/<id:submission>/trial", INSTRUCTORS)
def try_submission(submission: Submission) -> ResponseReturnValue:
    draft = draft_of(site().database, submission.assignment_id, visit().user.id)
    return _trying_submission(draft, submission)


@routes.get("/trials/<id:trial>/state", INSTRUCTORS)
def trial_state(trial: Trial) -> ResponseReturnValue:
    """The part of the page that changes, for its script to poll."""
    return render_template("editor/trial_state.html", **_state(trial))


@routes.get("/trials/<id:trial>/attachments/<id:number>", INSTRUCTORS)
def trial_attachment(trial: Trial, number: int) -> ResponseReturnValue:
    found = (_report(trial) or abort(404)).attachment(number) or abort(404)
    return download(found.name, found.content)


def _chosen_id(field: str) -> int:
    chosen = request.form.get(field, 0, type=int)
    return chosen if 0 < chosen <= MAX_ID else abort(404)


def _trying_submission(draft: Draft, submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        name = session.get_one(User, submission.submitter_id).name
        sent = blobs.get_named(session, submission.upload_digest)
    return _trying(draft, f"Submission {submission.number} by {name}", sent)


def _trying(draft: Draft, label: str, sent: Uploads | None) -> ResponseReturnValue:
    try:
        trial = start_trial(site().database, snapshot(draft), label, sent, actor_id=visit().user.id)
    except Refusal as refusal:
        return _trials_page(draft, None, str(refusal)), 422
    return redirect(url_for("editor.trials", draft=draft, trial=trial.id), 303)


def _trials_page(draft: Draft, trial_id: int | None, refusal: str = "") -> str:
    own = aliased(Submission)
    last = select(own.id).where(own.team_id == Team.id).order_by(own.number.desc()).limit(1)
    latest = select(last.scalar_subquery()).where(Team.assignment_id == draft.assignment_id)
    choices = (
        select(Submission.id, Submission.number, User.name)
        .join(User, User.id == Submission.submitter_id)
        .where(Submission.id.in_(latest))
    )
    with reading() as session:
        submissions = session.execute(choices.order_by(User.name)).all()
        recent = session.scalars(trials_of(draft.id).options(defer(Trial.result_json))).all()
        shown = next((each for each in recent if trial_id in (None, each.id)), None)
        if shown:
            session.refresh(shown, ["result_json"])
    state = _state(shown) if shown and not refusal else {"trial": None}
    return draft_page(
        "trials.html", draft, recent=recent, submissions=submissions, refusal=refusal, **state
    )


def _view() -> str | None:
    return "student" if request.args.get("view") == "student" else None


def _report(trial: Trial) -> Report | None:
    if trial.result_json is None:
        return None
    return report_for(Result.model_validate_json(trial.result_json), Reader(staff=not _view()))


def _state(trial: Trial) -> dict[str, Any]:
    with reading() as session:
        job = session.scalar(select(Job).filter_by(kind=TRIAL, subject_id=trial.id))
        place = queue.place(session, job) if job and not job.token else 0
    report = _report(trial)
    html = report and to_html(
        report,
        attachment_url=lambda each: url_for(
            "editor.trial_attachment", trial=trial, number=each.number, view=_view()
        ),
    )
    return {"trial": trial, "place": place, "report": html, "view": _view()}
