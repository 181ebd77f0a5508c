"""A student's regrade requests on one submission."""

from collections.abc import Sequence

from flask import flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..mends.views import shown_mend
from ..refusal import Refusal
from ..submissions.models import Submission
from ..submissions.reading import AUTHORS_AND_STAFF, report_of
from ..web.access import Rule, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import services
from .forms import AskForm
from .items import Item, comment_key, is_manual, items_of
from .models import RegradeRequest, State
from .windows import end_for

AUTHORS = Rule(
    "the submission's authors", lambda visit: not visit.is_staff and AUTHORS_AND_STAFF.allows(visit)
)
PAGE = "/submissions/<id:submission>/regrade-requests"
MAX_OFFERED = 500

routes = Routes(
    regrade_request=Thing(
        RegradeRequest,
        lambda session, asked: None,
        hidden_from=lambda session, asked, visit: (
            asked.submission_id != visit.things["submission"].id
        ),
    )
)
routes.helper(comment_key)


_REQUESTS = (
    select(RegradeRequest).filter_by(submission_id=bindparam("id")).order_by(RegradeRequest.id)
)


@routes.helper
def requests_on(submission: Submission) -> dict[str, RegradeRequest]:
    """By item, as far as the caller may see them. Each comment asks, so it is read once."""
    known: dict[int, dict[str, RegradeRequest]] = g.setdefault("regrade_requests", {})
    if submission.id not in known:
        with reading() as session:
            found = session.scalars(_REQUESTS, {"id": submission.id}).all()
            if found and not (visit().is_staff or services.is_released(session, submission.id)):
                found = [each for each in found if not is_manual(each.item_key)]
        known[submission.id] = {each.item_key: each for each in found}
    return known[submission.id]


@routes.helper
def may_ask_regrade(submission: Submission) -> bool:
    known: dict[int, bool] = g.setdefault("may_ask_regrade", {})
    if submission.id not in known:
        with reading() as session:
            known[submission.id] = bool(
                not visit().is_staff
                and submission.current_result
                and not _obstacle(session, submission)
            )
    return known[submission.id]


@routes.form(PAGE, AUTHORS)
def own(submission: Submission) -> ResponseReturnValue:
    asked, is_mended = requests_on(submission), bool(shown_mend(submission))
    with reading() as session:
        assignment = session.get_one(Assignment, submission.assignment_id)
        obstacle = _obstacle(session, submission)
        ends_at = end_for(session, assignment.id, visit().user.id)
        report = report_of(session, submission)
    items = items_of(report, is_mended=is_mended) if report else {}
    offered = [each for each in items.values() if each.key not in asked][:MAX_OFFERED]
    form = AskForm(item=request.args.get("item"))
    form.item.choices = _choices(offered)
    if form.accepted():
        with form.refusals_at(form.text), writing() as session:
            if form.item.data not in items:
                raise Refusal("Choose one of the items in the list. Your report may have changed.")
            services.ask(
                session,
                submission,
                items[form.item.data],
                form.text.data or "",
                user_id=visit().user.id,
                now=visit().arrived_at,
                site_address=site_address(session),
            )
        if not form.errors:
            flash("Your request is sent. The answer will appear here.")
            return redirect(url_for("regrade_requests.own", submission=submission), 303)
    return form.page(
        "regrade_requests/own.html",
        assignment=assignment,
        submission=submission,
        asked=list(asked.values()),
        offers=bool(offered),
        obstacle=obstacle,
        ends_at=ends_at,
        OPEN=State.OPEN,
    )


@routes.post(f"{PAGE}/<id:regrade_request>/withdraw", AUTHORS)
def withdraw(submission: Submission, regrade_request: RegradeRequest) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.withdraw(session, regrade_request.id, user_id=visit().user.id)
        flash("The request is withdrawn.")
    return redirect(url_for("regrade_requests.own", submission=submission), 303)


def _obstacle(session: Session, submission: Submission) -> str:
    return services.obstacle_to_asking(session, submission, visit().user.id, visit().arrived_at)


def _choices(items: Sequence[Item]) -> dict[str, list[tuple[str, str]]]:
    groups: dict[str, list[tuple[str, str]]] = {}
    for item in items:
        groups.setdefault(item.group, []).append((item.key, item.label))
    return groups
