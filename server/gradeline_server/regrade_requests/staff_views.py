"""The queue of regrade requests, and answering one."""

from typing import Any

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import Comment, Reader
from gradeline_sdk import Finding
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..marking.blind import alias, is_blind
from ..marking.entries import typed_points
from ..marking.masks import Mask
from ..marking.models import Sheet
from ..marking.reports import marked_report
from ..marking.totals import totals_of
from ..marking.work import Work, work_of
from ..mends.reading import mask_for_staff
from ..mends.results import mend_in_use
from ..refusal import Refusal
from ..submissions.models import Submission
from ..submissions.reading import within_reach
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import services, windows
from .corrections import can_be_struck, correct
from .forms import AnswerForm, WindowForm
from .items import Item, items_of
from .models import RegradeRequest, State, Window
from .views import PAGE

routes = Routes()

LINES_AROUND = 3
MAX_QUOTED_LINES = 40


@routes.helper
def open_request_count(assignment: Assignment) -> int:
    waiting = _within_reach(assignment.id).where(RegradeRequest.state == State.OPEN)
    with reading() as session:
        return session.scalar(waiting.with_only_columns(func.count(RegradeRequest.id))) or 0


@routes.get("/assignments/<id:assignment>/regrade-requests", STAFF)
def queue(assignment: Assignment) -> ResponseReturnValue:
    return _queue_page(assignment, None)


@routes.post("/assignments/<id:assignment>/regrade-requests/window", INSTRUCTORS)
def set_window(assignment: Assignment) -> ResponseReturnValue:
    form = WindowForm()
    if not form.accepted():
        return _queue_page(assignment, form)
    with writing() as session:
        closes_at, days = form.closes.moment, form.days.data
        windows.set_window(session, assignment, closes_at, days, actor_id=visit().user.id)
    flash("Saved.")
    return redirect(url_for("regrade_requests.queue", assignment=assignment), 303)


@routes.form(f"{PAGE}/<id:regrade_request>", STAFF)
def answer(submission: Submission, regrade_request: RegradeRequest) -> ResponseReturnValue:
    with reading() as session:
        work = work_of(session, submission) or abort(404)
        report = marked_report(session, work, Reader(staff=True))
        is_mended = mend_in_use(session, submission.id) is not None
        mask = mask_for_staff(session, submission)
        total = totals_of(session, [submission.id])[submission.id]
    item = items_of(report, is_mended=is_mended).get(regrade_request.item_key)
    form = AnswerForm()
    if form.accepted():
        with form.refusals_at(form.text), writing() as session:
            _decide(session, work, regrade_request, item, form)
        if not form.errors:
            return _on_to_the_next(work.assignment, regrade_request)
    is_finding = item and isinstance(item.part, Finding)
    form.strike.label.text = "Waive the finding" if is_finding else "Take the comment off"
    return form.page(
        "regrade_requests/answer.html",
        assignment=work.assignment,
        submission=submission,
        asked=regrade_request,
        who=alias(submission.team_id) if mask else regrade_request.asker.name,
        unnamed=lambda text: mask.text(text, prose=True) if mask else text,
        item=item,
        can_strike=can_be_struck(item),
        report=report,
        shows_at_once=total.released or (total.complete and not total.finished),
        **_evidence(work, item, mask),
    )


def _decide(
    session: Session, work: Work, asked: RegradeRequest, item: Item | None, form: AnswerForm
) -> None:
    state = State.GRANTED if request.form.get("decision") == "grant" else State.DECLINED
    points, strike = typed_points(form.points.data or "0"), bool(form.strike.data)
    actor_id, address = visit().user.id, site_address(session)
    services.answer(
        session, asked.id, state, form.text.data or "", actor_id=actor_id, site_address=address
    )
    if points < 0:
        raise Refusal("Points to give back can't be negative. Deduct on the grading page.")
    if state is State.DECLINED and (points or strike):
        raise Refusal("Declining changes no mark. Clear the correction, or grant the request.")
    correct(session, work, item, strike=strike, points=points, actor_id=actor_id)


def _on_to_the_next(assignment: Assignment, last: RegradeRequest) -> ResponseReturnValue:
    waiting = _within_reach(assignment.id).where(RegradeRequest.state == State.OPEN)
    in_turn = waiting.order_by(RegradeRequest.id < last.id, RegradeRequest.id)
    with reading() as session:
        following = session.scalar(in_turn.limit(1))
    if following is None:
        flash("Answered. No request is waiting.")
        return redirect(url_for("regrade_requests.queue", assignment=assignment), 303)
    flash("Answered. This is the next request.")
    url = url_for(
        "regrade_requests.answer", submission=following.submission_id, regrade_request=following
    )
    return redirect(url, 303)


def _evidence(work: Work, item: Item | None, mask: Mask | None) -> dict[str, Any]:
    """The item as it is now, and the lines that it is about."""
    part = item.part if item else None
    file, first, last = "", 0, 0
    if isinstance(part, Comment):
        file, first, last = part.file, part.first_line or 0, part.last_line or 0
    elif isinstance(part, Finding):
        file, first, last = part.file, part.line or 0, part.line or 0
    text = next((it.text for it in work.result.sources if it.path == file and first), "")
    lines = list(enumerate((mask.text(text) if mask else text).split("\n"), 1)) if text else []
    around = lines[max(0, first - 1 - LINES_AROUND) : last + LINES_AROUND][:MAX_QUOTED_LINES]
    return {
        "part": mask.everything(part, mask.paths(work.paths)) if mask else part,
        "quote": [(number, line, first <= number <= last) for number, line in around],
    }


def _within_reach(assignment_id: int) -> Select[RegradeRequest]:
    own = select(RegradeRequest).filter_by(assignment_id=assignment_id)
    return own.join(Submission, Submission.id == RegradeRequest.submission_id).where(within_reach())


def _queue_page(assignment: Assignment, form: WindowForm | None) -> ResponseReturnValue:
    shows_answered, only_mine = ("answered" in request.args), ("mine" in request.args)
    listed = _within_reach(assignment.id)
    if only_mine:
        listed = listed.join(Sheet, Sheet.submission_id == Submission.id)
        listed = listed.where(Sheet.finisher_id == visit().user.id)
    if shows_answered:
        listed = listed.where(RegradeRequest.state != State.OPEN)
        listed = listed.order_by(RegradeRequest.answered_at.desc(), RegradeRequest.id)
    else:
        listed = listed.where(RegradeRequest.state == State.OPEN).order_by(RegradeRequest.id)
    with reading() as session:
        page, window = page_of(session, listed), session.get(Window, assignment.id)
        blind = is_blind(session, assignment.id)
    saved = {"days": window.days_after_release, "closes": window.closes_at} if window else {}
    return (form or WindowForm(**saved)).page(
        "regrade_requests/queue.html",
        assignment=assignment,
        page=page,
        alias=alias if blind else None,
        terms=windows.in_words(window, assignment.course.time_zone),
        shows_answered=shows_answered,
        only_mine=only_mine,
    )
