"""The staff's list of scores, and regrading."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select

from ..accounts.models import User
from ..accounts.services import named_like
from ..assignments.models import Assignment
from ..assignments.services import log
from ..courses.models import Member, Role
from ..jobs import queue
from ..jobs.models import Job
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import lists, services
from .models import Submission
from .reading import within_reach
from .standings import standings
from .views import history_page

routes = Routes()

ERRORS_LISTED = 10


@routes.get("/assignments/<id:assignment>/scores", STAFF)
def scores(assignment: Assignment) -> ResponseReturnValue:
    students = (
        select(User)
        .join(Member)
        .where(Member.course_id == assignment.course_id, Member.role == Role.STUDENT)
        .where(named_like(search_text()), visit().reaches(User.id))
        .order_by(func.lower(User.name), User.id)
    )
    errors = lists.grader_errors(assignment).where(within_reach())
    # As a join, SQLite would go through the assignment's submissions and not the few jobs.
    of_job = select(Submission.assignment_id).where(Submission.id == Job.subject_id, within_reach())
    waiting = select(Job.id).where(
        Job.kind == services.GRADE, of_job.scalar_subquery() == assignment.id
    )
    newest_errors = errors.add_columns(User).join(User, User.id == Submission.submitter_id)
    with reading() as session:
        page = page_of(session, students)
        return render_template(
            "submissions/scores.html",
            assignment=assignment,
            page=page,
            standings=standings(session, [assignment.id], [each.id for each in page.items]),
            errors=session.execute(
                newest_errors.order_by(Submission.id.desc()).limit(ERRORS_LISTED)
            ).all(),
            error_count=session.scalar(errors.with_only_columns(func.count(Submission.id))),
            waiting=session.scalar(waiting.with_only_columns(func.count(Job.id))),
            outdated=assignment.current_version.number > 1
            and session.scalar(select(lists.outdated(assignment).exists())),
        )


@routes.get("/assignments/<id:assignment>/students/<id:user>", STAFF)
def student_history(assignment: Assignment, user: User) -> ResponseReturnValue:
    with reading() as session:
        is_member = session.get(Member, (assignment.course_id, user.id))
        if not (is_member or services.team_of(session, assignment.id, user.id)):
            abort(404)
    return history_page(assignment, user)


@routes.post("/submissions/<id:submission>/regrade", STAFF)
def regrade(submission: Submission) -> ResponseReturnValue:
    with writing() as session:
        services.regrade_submission(session, submission.id)
        assignment = session.get_one(Assignment, submission.assignment_id)
        author = session.get_one(User, submission.submitter_id)
        change = f"asked to regrade submission {submission.id}, by {author.username}"
        log(session, assignment, "grade", change, visit().user.id)
    return redirect(url_for("submissions.show", submission=submission))


@routes.post("/assignments/<id:assignment>/regrade-errors", STAFF)
def regrade_errors(assignment: Assignment) -> ResponseReturnValue:
    with writing() as session:
        ids = session.scalars(
            lists.grader_errors(assignment).where(within_reach()).with_only_columns(Submission.id)
        ).all()
        queue.add_bulk(session, services.GRADE, ids)
        change = f"asked to regrade the grader errors ({len(ids)})"
        log(session, assignment, "grade", change, visit().user.id)
    return _queued(assignment, len(ids))


@routes.post("/assignments/<id:assignment>/regrade", INSTRUCTORS)
def regrade_all(assignment: Assignment) -> ResponseReturnValue:
    with writing() as session:
        count = services.regrade_assignment(session, assignment.id)
        change = f"asked to regrade all submissions ({count})"
        log(session, assignment, "grade", change, visit().user.id)
    return _queued(assignment, count)


def _queued(assignment: Assignment, count: int) -> ResponseReturnValue:
    flash(f"Queued {count} for regrading. Each keeps its result until the new one is ready.")
    return redirect(url_for("submissions.scores", assignment=assignment))
