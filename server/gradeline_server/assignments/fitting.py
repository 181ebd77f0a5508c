"""Finds and tells the students whose work lacks a file that the assignment has come to require."""

from collections.abc import Mapping
from datetime import timedelta

from flask import has_app_context
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..accounts.site_address import site_address
from ..courses.models import Member, Role
from ..database import Database, utc_now
from ..deadlines.schedules import schedules_of
from ..deadlines.wording import quantity
from ..mail.outbox import send_all
from ..refusal import Refusal
from ..submissions.models import Submission, TeamMember
from .folders import Folder, stored_folder
from .models import Assignment

Misfits = Mapping[int, list[str]]
"""By user id: the required files that their latest submission lacks."""


def lacking(session: Session, assignment: Assignment, folder: Folder, user_id: int) -> list[str]:
    if not folder.required_files:
        return []
    latest = session.execute(_latest(assignment, user_id)).first()
    names = blobs.names_in(session, [latest.files_digest] if latest else [])
    return _absent(folder, names[latest.files_digest]) if latest else []


def misfits_under(database: Database, assignment_id: int, new: Folder) -> Misfits:
    """Only those who would lack a file that they don't lack now: nobody is told twice."""
    with database.read() as session:
        assignment = session.get_one(Assignment, assignment_id)
        latest = session.execute(_latest(assignment)).all() if new.required_files else []
    if not latest:
        return {}
    try:
        known = set(stored_folder(database, assignment.current_version).required_files)
    except Refusal:  # The new version may be what mends it.
        known = set()
    if known.issuperset(new.required_files):
        return {}
    with database.read() as session:
        names = blobs.names_in(session, {digest for _, digest in latest})
    absent = {user_id: _absent(new, names[digest]) for user_id, digest in latest}
    return {user_id: files for user_id, files in absent.items() if not known.issuperset(files)}


def tell(session: Session, assignment: Assignment, misfits: Misfits) -> str:
    """Mails them, and gives what happened, for the audit log."""
    title, now = assignment.current_version.title, utc_now()
    address = site_address(session) if has_app_context() else ""
    link = f"\n\n{address}/assignments/{assignment.id}" if address else ""
    schedules = schedules_of(session, [assignment], misfits)
    letters = []
    for user in session.scalars(select(User).where(User.id.in_(misfits))):
        schedule = schedules[assignment.id, user.id]
        if user.email and schedule.has_opened(now):
            advice = (
                "Its deadline has passed, so ask your instructor what to do."
                if schedule.has_closed(now)
                else "Add what is missing, and submit again."
            )
            body = (
                f"Your instructor has changed which files {title} needs, in "
                f"{assignment.course.title}. Your latest submission has no file named "
                f"{' or '.join(misfits[user.id])}.\n\n{advice}{link}\n"
            )
            letters.append((user.email, body))
    sent = send_all(session, letters, f"{title} now needs other files", within=timedelta(days=7))
    return (
        f"the latest work of {quantity(len(misfits), 'student')} lacks a newly required file; "
        f"their pages say so, and mail goes to {len(letters) if sent else 0}"
    )


def _absent(folder: Folder, paths: list[str]) -> list[str]:
    return [name for name in folder.required_files if not folder.expected.copies(name, paths)]


def _latest(assignment: Assignment, user_id: int | None = None) -> Select[int, str]:
    """Each student, and the files of their team's latest submission for credit."""
    number = select(func.max(Submission.number)).filter_by(no_credit=False)
    number = number.where(Submission.team_id == TeamMember.team_id).correlate(TeamMember)
    students = select(Member.user_id).filter_by(course_id=assignment.course_id, role=Role.STUDENT)
    return (
        select(TeamMember.user_id, Submission.files_digest)
        .join(Submission, Submission.team_id == TeamMember.team_id)
        .where(TeamMember.assignment_id == assignment.id)
        .where(Submission.number == number.scalar_subquery())
        .where(TeamMember.user_id == user_id if user_id else TeamMember.user_id.in_(students))
    )
