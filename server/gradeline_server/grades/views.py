"""One grade with its arithmetic, an instructor's rulings on it, and an assignment's files."""

from collections.abc import Iterable

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..deadlines.counting import counted
from ..marking.release import release, released_to
from ..submissions.models import Submission, TeamMember
from ..web.access import INSTRUCTORS, MEMBERS, STAFF, visit
from ..web.routes import Routes
from ..web.site import reading, site, writing
from ..web.transfers import streamed_zip_download
from .archives import streamed_zip
from .exports import submission_files
from .forms import RulingForm
from .grades import Grade, grades_of
from .models import RulingKind
from .rulings import lift, rule, rulings_of
from .students import blind_ids, is_student, refuse_if_blind, students_of

routes = Routes()


@routes.helper
def own_grades(assignments: Iterable[Assignment]) -> dict[int, Grade]:
    """The caller's, by assignment."""
    with reading() as session:
        user_ids, now = [visit().user.id], visit().arrived_at
        found = grades_of(session, list(assignments), user_ids, now, staff=visit().is_staff)
    return {assignment_id: grade for (assignment_id, _), grade in found.items()}


@routes.helper
def grades_made_of(submission: Submission, assignment: Assignment) -> list[tuple[User, Grade]]:
    """The grades for which it counts: a student's own, or for staff each member's."""
    now, staff = visit().arrived_at, visit().is_staff
    with reading() as session:
        if blind_ids(session, [assignment.id]):
            return []
        users = _students_in(session, submission, assignment) if staff else [visit().user]
        found = grades_of(session, [assignment], [each.id for each in users], now, staff=staff)
    pairs = ((each, found[assignment.id, each.id]) for each in users)
    return [(user, grade) for user, grade in pairs if grade.submission_id == submission.id]


@routes.get("/assignments/<id:assignment>/grade", MEMBERS)
def own_grade(assignment: Assignment) -> ResponseReturnValue:
    grade = own_grades([assignment])[assignment.id]
    return render_template("grades/own.html", assignment=assignment, grade=grade)


@routes.get("/assignments/<id:assignment>/grade/<id:user>", STAFF)
def student_grade(assignment: Assignment, user: User) -> ResponseReturnValue:
    return _grade_page(assignment, user, RulingForm())


@routes.post("/assignments/<id:assignment>/grade/<id:user>", INSTRUCTORS)
def make_ruling(assignment: Assignment, user: User) -> ResponseReturnValue:
    form = RulingForm()
    if form.accepted():
        kind = RulingKind(form.kind.data)
        with form.refusals_at(form.points), writing() as session:
            _require_student(session, assignment, user)
            rule(
                session,
                assignment.id,
                user.id,
                kind,
                form.reason.data,
                points=0 if kind is RulingKind.EXCUSE else form.points.value or 0,
                is_bonus=form.is_bonus.data,
                actor_id=visit().user.id,
            )
    if form.errors:
        return _grade_page(assignment, user, form)
    return _back(assignment, user, "Saved.")


@routes.post("/assignments/<id:assignment>/grade/<id:user>/lift", INSTRUCTORS)
def lift_ruling(assignment: Assignment, user: User) -> ResponseReturnValue:
    kind = request.form.get("kind", type=RulingKind) or abort(400)
    with writing() as session:
        lift(session, assignment.id, user.id, kind, actor_id=visit().user.id)
    return _back(assignment, user, f"Removed the {kind}.")


@routes.post("/assignments/<id:assignment>/grade/<id:user>/release", INSTRUCTORS)
def release_grade(assignment: Assignment, user: User) -> ResponseReturnValue:
    with writing() as session:
        _require_student(session, assignment, user)
        found = counted(session, [assignment], [user.id], visit().arrived_at, staff=True)
        standing = found[assignment.id, user.id]
        outcome = release(
            session,
            assignment,
            {user.id: None if standing.missing else standing.submission_id},
            site_address=site_address(session),
            actor_id=visit().user.id,
        )
    if outcome.held_back:
        text = "Not released: first finish grading the submission that counts."
        return _back(assignment, user, text, "bad")
    return _back(assignment, user, "Released.")


@routes.get("/assignments/<id:assignment>/submissions.zip", STAFF)
def download_all(assignment: Assignment) -> ResponseReturnValue:
    every_attempt = request.args.get("attempts") == "all"
    entries = submission_files(site().database, assignment, every_attempt=every_attempt)
    title = f"{assignment.current_version.title} submissions"
    return streamed_zip_download(title, streamed_zip(entries))


def _students_in(session: Session, submission: Submission, assignment: Assignment) -> list[User]:
    authors = select(TeamMember.user_id).filter_by(team_id=submission.team_id)
    return list(session.scalars(students_of(assignment.course_id).where(User.id.in_(authors))))


def _require_student(session: Session, assignment: Assignment, user: User) -> None:
    if not is_student(session, assignment.course_id, user.id):
        abort(404)


def _grade_page(assignment: Assignment, user: User, form: RulingForm) -> ResponseReturnValue:
    key, now = (assignment.id, user.id), visit().arrived_at
    with reading() as session:
        _require_student(session, assignment, user)
        refuse_if_blind(session, assignment.id)
        return form.page(
            "grades/grade.html",
            assignment=assignment,
            user=user,
            grade=grades_of(session, [assignment], [user.id], now, staff=True)[key],
            shown=grades_of(session, [assignment], [user.id], now, staff=False)[key],
            rulings=rulings_of(session, [assignment.id], [user.id]).get(key, {}).values(),
            released=key in released_to(session, [assignment.id], [user.id]),
        )


def _back(assignment: Assignment, user: User, text: str, kind: str = "good") -> ResponseReturnValue:
    flash(text, kind)
    return redirect(url_for("grades.student_grade", assignment=assignment, user=user))
