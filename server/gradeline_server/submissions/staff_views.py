"""The staff's list of scores, and regrading single submissions."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Select, func, select

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..courses.models import Member
from ..deadlines.counting import counted
from ..grades.grades import grades_from
from ..grades.students import blind_ids, refuse_if_blind, searched, students_of
from ..jobs import queue
from ..jobs.models import Job
from ..marking.blind import alias
from ..regrading.services import in_preview
from ..web.access import STAFF, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import lists, services
from .models import Submission, TeamMember
from .reading import within_reach
from .views import history_page

routes = Routes()

ERRORS_LISTED = 10
STUDENTS_PER_PAGE = 50
"""Fewer than other lists have, as every attempt of each is read."""


@routes.get("/assignments/<id:assignment>/scores", STAFF)
def scores(assignment: Assignment) -> ResponseReturnValue:
    errors = lists.grader_errors(assignment).where(within_reach())
    # As a join, SQLite would go through the assignment's submissions and not the few jobs.
    of_job = select(Submission.assignment_id).where(Submission.id == Job.subject_id, within_reach())
    waiting = select(Job.id).where(
        Job.kind == services.GRADE, of_job.scalar_subquery() == assignment.id
    )
    newest_errors = errors.add_columns(User).join(User, User.id == Submission.submitter_id)
    with reading() as session:
        is_blind = bool(blind_ids(session, [assignment.id]))
        page = page_of(session, _students(assignment, is_blind), STUDENTS_PER_PAGE)
        standings = counted(
            session, [assignment], [it.id for it in page.items], visit().arrived_at, staff=True
        )
        return render_template(
            "submissions/scores.html",
            assignment=assignment,
            page=page,
            standings=standings,
            grades_by_key=grades_from(session, [assignment], standings, staff=True),
            alias=alias if is_blind else None,
            preview=visit().is_instructor and in_preview(session, assignment.id),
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
        if user.id != visit().user.id:
            refuse_if_blind(session, assignment.id)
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
    flash(f"Queued {len(ids)} for regrading. Each keeps its result until the new one is ready.")
    return redirect(url_for("submissions.scores", assignment=assignment))


def _students(assignment: Assignment, is_blind: bool) -> Select[User]:
    """Blind, the order of names and a search for one would each tell whose work is whose."""
    students = students_of(assignment.course_id)
    if not is_blind:
        return searched(students, assignment.course_id)
    in_teams = students.join(TeamMember, TeamMember.user_id == User.id)
    own = in_teams.where(TeamMember.assignment_id == assignment.id)
    return own.order_by(None).order_by(TeamMember.team_id, User.id)
