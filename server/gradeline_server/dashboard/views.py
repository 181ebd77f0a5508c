"""An assignment's dashboard, and the lists that its bars lead to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from statistics import fmean, median

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..grades.students import blind_ids
from ..marking.blind import alias
from ..submissions.models import Submission, TeamMember
from ..web.access import STAFF, visit
from ..web.paging import Page, page_among, page_of
from ..web.routes import MAX_ID, Routes
from ..web.site import reading
from . import plots
from .facts import labels_of
from .latest import BANDS, STUCK_AFTER, holds, latest_of, not_started, stuck_ids, tally
from .models import Label
from .timeline import sent_between, sent_by_students, timeline_of

routes = Routes()

COMMONEST = 10
MAX_TESTS = 200
PEOPLE_LISTED = 10
MAX_TIMESTAMP = 2**35
FACTS = {"failed": "fail", "compile_errors": "have the error", "findings": "have the finding"}


@routes.get("/assignments/<id:assignment>/dashboard", STAFF)
def show(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        latest = latest_of(session, assignment)
        passed, failed = tally(it.passed for it in latest), tally(it.failed for it in latest)
        rates = [(id, passed[id], ran) for id, ran in (passed + failed).items()]
        rates.sort(key=lambda each: (each[1] / each[2], each[0]))
        errors = tally(it.compile_errors for it in latest).most_common(COMMONEST)
        findings = tally(it.findings for it in latest).most_common(COMMONEST)
        labels = labels_of(session, [each[0] for each in (*rates[:MAX_TESTS], *errors, *findings)])
        shares = [each.share for each in latest if each.share is not None]
        with_count = not_started(assignment).add_columns(func.count().over())
        idle = session.execute(with_count.limit(PEOPLE_LISTED)).all()
        stuck = stuck_ids(session, latest)
        stuck_listed = _load(session, stuck[:PEOPLE_LISTED])
        return render_template(
            "dashboard/show.html",
            assignment=assignment,
            graded=len(latest),
            unsummarised=sum(each.failed is None for each in latest),
            middle=shares and (100 * median(shares), 100 * fmean(shares)),
            scores=plots.score_bars(assignment, latest),
            tests=plots.pass_rate_bars(assignment, rates[:MAX_TESTS], labels),
            test_count=len(rates),
            errors=plots.count_bars(assignment, "compile_errors", errors, labels),
            findings=plots.count_bars(assignment, "findings", findings, labels),
            times=plots.time_bars(assignment, timeline_of(session, assignment)),
            idle=[user for user, _ in idle],
            idle_count=idle[0][1] if idle else 0,
            stuck=stuck_listed,
            stuck_count=len(stuck),
            stuck_after=STUCK_AFTER,
            authors=_authors(session, assignment, stuck_listed),
        )


@routes.get("/assignments/<id:assignment>/dashboard/not-started", STAFF)
def idle(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        page = page_of(session, not_started(assignment))
    return render_template("dashboard/idle.html", assignment=assignment, page=page)


@routes.get("/assignments/<id:assignment>/dashboard/submissions", STAFF)
def submissions(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        if "since" in request.args:
            start, end = (
                datetime.fromtimestamp(_number(name, MAX_TIMESTAMP), UTC)
                for name in ("since", "until")
            )
            title = f"Submitted {plots.span_label(start, end, assignment.course.time_zone)}"
            own = sent_by_students(session, assignment)
            within = select(Submission.id).where(own, sent_between(start, end))
            ids = page_of(session, within.order_by(Submission.submitted_at, Submission.team_id))
        else:
            title, chosen = _among_latest(session, assignment)
            ids = page_among(sorted(chosen, reverse=True))
        page = Page(_load(session, ids.items), ids.number, ids.has_next)
        return render_template(
            "dashboard/submissions.html",
            assignment=assignment,
            title=title,
            page=page,
            authors=_authors(session, assignment, page.items),
        )


def _among_latest(session: Session, assignment: Assignment) -> tuple[str, Sequence[int]]:
    title, latest = "Latest submissions", latest_of(session, assignment)
    if "stuck" in request.args:
        return f"{title} of those who are stuck", stuck_ids(session, latest)
    if "band" in request.args:
        band = _number("band", BANDS - 1)
        title += f" that score {plots.band_label(band)}"
        latest = [each for each in latest if each.band == band]
    elif fact := next((each for each in FACTS if each in request.args), None):
        label = session.get(Label, _number(fact, MAX_ID))
        if label is None or label.assignment_id != assignment.id:
            abort(404)
        title += f" that {FACTS[fact]} “{label.text}”"
        latest = [each for each in latest if holds(getattr(each, fact), label.id)]
    return title, [each.submission_id for each in latest]


def _number(name: str, most: int) -> int:
    number = request.args.get(name, -1, type=int)
    if not 0 <= number <= most:
        abort(400, "This address is damaged. Go back to the dashboard, and choose a bar.")
    return number


def _load(session: Session, ids: Sequence[int]) -> list[Submission]:
    found = {it.id: it for it in session.scalars(select(Submission).where(Submission.id.in_(ids)))}
    return [found[id] for id in ids]


def _authors(
    session: Session, assignment: Assignment, listed: Sequence[Submission]
) -> Mapping[int, str]:
    """By team."""
    team_ids = {each.team_id for each in listed}
    if blind_ids(session, [assignment.id]):
        return {id: alias(id) for id in team_ids}
    members = select(TeamMember.team_id, User.name).join(User, User.id == TeamMember.user_id)
    members = members.where(TeamMember.team_id.in_(team_ids), visit().reaches(User.id))
    names = defaultdict(list)
    for team_id, name in session.execute(members.order_by(User.name)):
        names[team_id].append(name)
    return {id: ", ".join(names[id]) for id in team_ids}
