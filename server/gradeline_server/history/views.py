"""The plot of a student's attempts, and the comparison of any two."""

from collections.abc import Sequence

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue
from gradeline_feedback import format_percent
from sqlalchemy import select

from ..accounts.models import User
from ..assignments.models import Assignment
from ..submissions.lists import history
from ..submissions.models import Submission
from ..submissions.reading import AUTHORS_AND_STAFF, reader_of, report_of
from ..web.charts import LineChart
from ..web.routes import Routes
from ..web.site import reading, site
from .changes import changed_files, changed_steps
from .factors import chart_of

routes = Routes()

MAX_PLOTTED = 50


@routes.helper
def recent_attempts(assignment: Assignment, user: User) -> Sequence[Submission]:
    """Oldest first."""
    with reading() as session:
        return session.scalars(history(assignment, user.id).limit(MAX_PLOTTED)).all()[::-1]


@routes.helper
def factor_chart(assignment: Assignment, attempts: Sequence[Submission]) -> LineChart:
    for_credit = [each for each in attempts if not each.no_credit]
    return chart_of(site().database, for_credit, reader_of(assignment))


@routes.get("/submissions/<id:submission>/compare", AUTHORS_AND_STAFF)
def compare(submission: Submission) -> ResponseReturnValue:
    """`from` and `to` number two of its team's submissions: by default, the one before and it."""
    of_team = select(Submission).filter_by(team_id=submission.team_id)
    with reading() as session:
        numbers = session.scalars(of_team.with_only_columns(Submission.number)).all()
        last = request.args.get("to", submission.number, type=int)
        first = request.args.get("from", max(1, last - 1), type=int)
        if first not in numbers or last not in numbers:
            abort(404)
        pair = [session.scalars(of_team.filter_by(number=each)).one() for each in (first, last)]
        old, new = reports = [report_of(session, each) for each in pair]
        assignment = session.get_one(Assignment, submission.assignment_id)
    both_graded = old and new and old.status == new.status == "graded"
    return render_template(
        "history/compare.html",
        assignment=assignment,
        submission=submission,
        latest=max(numbers),
        pair=pair,
        reports=reports,
        steps=changed_steps(old, new) if old and new and both_graded else None,
        files=changed_files(old, new) if old and new and old.sources and new.sources else None,
        percent=format_percent,
    )
