"""Mending a copy in the editor, and the page of its differences and its result."""

from collections.abc import Sequence

from flask import abort, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import to_html
from gradeline_pipeline import RejectedUpload, read_upload
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..marking.entries import typed_points
from ..marking.models import Sheet
from ..marking.selection import id_in
from ..marking.work import Work, work_of
from ..refusal import Refusal
from ..submissions.models import Submission
from ..submissions.reading import AUTHORS_AND_STAFF
from ..web.access import STAFF, Visit, visit
from ..web.differences import differences
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from ..web.transfers import download
from ..workbench.exchange import MAX_SAVE_BYTES, for_page, read_change
from . import services
from .editing import edited_content, shown_content
from .effects import effect_of
from .forms import UseForm
from .models import Mend
from .reading import errors_in, files_of, mask_for_staff, masked_files, report_of_mend
from .results import mend_in_use, unmatched

COPIES_LISTED = 10
PAGE = "/submissions/<id:submission>/mends/<id:mend>"


def _is_hidden(session: Session, mend: Mend, visit: Visit) -> bool:
    if mend.submission_id != visit.things["submission"].id:
        return True
    sheet = session.get(Sheet, mend.submission_id)
    return not (visit.is_staff or (sheet and sheet.mend_id == mend.id and sheet.released_at))


routes = Routes(mend=Thing(Mend, lambda session, mend: None, hidden_from=_is_hidden))


@routes.helper
def shown_mend(submission: Submission) -> Mend | None:
    """The copy in use, if the caller may know of it."""
    with reading() as session:
        mend = mend_in_use(session, submission.id)
        is_open = mend and (visit().is_staff or session.get_one(Sheet, submission.id).released_at)
    return mend if is_open else None


@routes.get("/submissions/<id:submission>/mend", STAFF)
def edit(submission: Submission) -> ResponseReturnValue:
    with reading() as session:
        start = _start(session, submission)
        content = shown_content(
            files_of(session, start or submission), mask_for_staff(session, submission)
        )
        return render_template(
            "mends/edit.html",
            assignment=session.get_one(Assignment, submission.assignment_id),
            submission=submission,
            start=start,
            content=for_page(content),
            problems=errors_in(session, submission, start),
            copies=_copies(session, submission),
        )


@routes.post("/submissions/<id:submission>/mend", STAFF, max_bytes=MAX_SAVE_BYTES)
def add(submission: Submission) -> ResponseReturnValue:
    edited = read_change(request.form.get("draft", "").encode()).content
    with reading() as session:
        before = files_of(session, _start(session, submission) or submission)
        untouched, changed = edited_content(before, mask_for_staff(session, submission), edited)
        uploads = [*untouched.items(), *changed.files(session).items()]
        assignment = session.get_one(Assignment, submission.assignment_id)
    try:
        packed = blobs.pack_files(read_upload(uploads, current_folder(assignment)))
    except RejectedUpload as rejection:
        with reading() as session:
            mask = mask_for_staff(session, submission)
        raise Refusal(mask.text(str(rejection), prose=True) if mask else str(rejection)) from None
    with writing() as session:
        mend = services.add_mend(session, submission, packed, actor_id=visit().user.id)
    return jsonify(url=_url(mend))


@routes.get(PAGE, AUTHORS_AND_STAFF)
def show(submission: Submission, mend: Mend) -> ResponseReturnValue:
    return _page(submission, mend, None)


@routes.post(f"{PAGE}/use", STAFF)
def use(submission: Submission, mend: Mend) -> ResponseReturnValue:
    form, work = UseForm(), _work(submission)
    with form.refusals_at(form.deduction):
        deduction = abs(typed_points(form.deduction.data))
        with form.refusals_at(form.reason), writing() as session:
            reason, seen, actor_id = form.reason.data or "", id_in(form.seen.data), visit().user.id
            services.use(
                session, work, mend.id, deduction, reason, seen_mend_id=seen, actor_id=actor_id
            )
    if form.errors:
        return _page(submission, mend, form)
    return redirect(url_for("marking.sheet", submission=submission), 303)


@routes.post(f"{PAGE}/undo", STAFF)
def undo(submission: Submission, mend: Mend) -> ResponseReturnValue:
    work = _work(submission)
    with refusals_flashed():
        with writing() as session:
            services.undo(session, work, mend.id, actor_id=visit().user.id)
        flash("The original's own score counts again.")
    return redirect(_url(mend), 303)


@routes.post(f"{PAGE}/retry", STAFF)
def retry(submission: Submission, mend: Mend) -> ResponseReturnValue:
    with writing() as session:
        services.retry(session, mend, actor_id=visit().user.id)
    return redirect(_url(mend), 303)


@routes.get(f"{PAGE}/attachments/<id:number>", AUTHORS_AND_STAFF)
def attachment(submission: Submission, mend: Mend, number: int) -> ResponseReturnValue:
    with reading() as session:
        report = report_of_mend(session, submission, mend) or abort(404)
    found = report.attachment(number) or abort(404)
    return download(found.name, found.content)


def _page(submission: Submission, mend: Mend, form: UseForm | None) -> ResponseReturnValue:
    with reading() as session:
        is_queued = services.is_queued(session, mend)
        mask, report = (
            mask_for_staff(session, submission),
            report_of_mend(session, submission, mend),
        )
        old, new = (masked_files(files_of(session, each), mask) for each in (submission, mend))
        in_use = mend_in_use(session, submission.id)
        facts = {
            "assignment": session.get_one(Assignment, submission.assignment_id),
            "author": session.get_one(User, mend.author_id),
            "sheet": session.get(Sheet, submission.id),
            "is_outdated": not is_queued and bool(unmatched(session, mend)),
        }
    original = submission.current_result.score if submission.current_result else None
    reason = mask.text(mend.reason, prose=True) if mask else mend.reason
    deduction = f"{mend.deduction:g}" if mend.reason else ""
    form = form or UseForm(deduction=deduction, reason=reason)
    form.seen.data = str(in_use.id) if in_use else ""
    has_score = report is not None and report.score is not None
    return form.page(
        "mends/show.html",
        submission=submission,
        mend=mend,
        in_use=in_use,
        is_queued=is_queued,
        reason=reason,
        changes=differences(old, new),
        shown=report,
        original=original or 0,
        effect=report
        and has_score
        and effect_of(original, report.score, mend.deduction, "visible"),
        report=report
        and to_html(
            report,
            lambda it: url_for(
                "mends.attachment", submission=submission, mend=mend, number=it.number
            ),
        ),
        **facts,
    )


def _url(mend: Mend) -> str:
    return url_for("mends.show", submission=mend.submission_id, mend=mend)


def _work(submission: Submission) -> Work:
    with reading() as session:
        return work_of(session, submission) or abort(404)


def _start(session: Session, submission: Submission) -> Mend | None:
    """The copy that is to be mended further."""
    if "from" not in request.args:
        return None
    mend = session.get(Mend, id_in(request.args["from"]) or 0)
    return mend if mend and mend.submission_id == submission.id else abort(404)


def _copies(session: Session, submission: Submission) -> Sequence[Mend]:
    own = select(Mend).filter_by(submission_id=submission.id)
    return session.scalars(own.order_by(Mend.id.desc()).limit(COPIES_LISTED)).all()
