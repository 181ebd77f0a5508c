"""Accepts or refuses an upload, in the same way for pages, the editor and the API."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from gradeline_pipeline import RejectedUpload, read_upload
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..assignments.services import log
from ..assignments.views import current_folder
from ..courses.models import Member, Role
from ..deadlines.hooks import Entry
from ..deadlines.prospects import admit
from ..deadlines.schedules import schedule_of
from ..mail import outbox
from ..refusal import Refusal
from ..refused.keeping import keep
from ..times import format_time
from ..web.access import visit
from ..web.site import reading, site
from ..web.time_field import YEARS
from .models import Submission
from .services import submit


def may_upload(assignment: Assignment) -> bool:
    """For credit. Staff may upload at any time, to try the assignment: their work has no grade."""
    if visit().is_staff:
        return True
    with reading() as session:
        return not schedule_of(session, assignment, visit().user.id).has_closed(visit().arrived_at)


def hand_in(
    assignment: Assignment,
    uploads: Sequence[tuple[str, bytes]],
    *,
    from_editor: bool = False,
    no_credit: bool = False,
    on_behalf_of: User | None = None,
    as_of: datetime | None = None,
) -> Submission:
    """Raises Refusal. `no_credit` asks for a run after the close.

    Staff may send a student's work, `as_of` an earlier time. It passes every limit, the close too,
    and gets the bonus or penalties of its time and number.
    """
    author = on_behalf_of or visit().user
    entry = Entry(assignment, author.id, as_of or visit().arrived_at, from_editor, no_credit)
    if (on_behalf_of or as_of) and not visit().is_staff:
        raise Refusal("Only the course's staff can submit for a student.")
    if entry.arrived_at > visit().arrived_at:
        raise Refusal("That time has not come yet. Give the time at which the work was finished.")
    if as_of and as_of.year < YEARS.start:
        raise Refusal(f"Check the year: it reads {as_of.year}.")
    if not uploads:
        raise Refusal("No files were sent. Choose your files, or a zip of them, and try again.")
    folder = current_folder(assignment)
    try:
        files = read_upload(uploads, folder)
    except RejectedUpload as rejection:
        if not visit().is_staff:
            with reading() as session:
                admit(session, entry)  # Mending the upload would not help with these.
            if not no_credit:
                keep(site().database, entry, uploads, folder, str(rejection))
        raise Refusal(str(rejection)) from None

    def check(session: Session) -> None:
        current = session.get_one(Assignment, assignment.id)
        if on_behalf_of:
            record_entry(session, current, on_behalf_of, entry.arrived_at)
        elif not visit().is_staff:
            admit(session, replace(entry, assignment=current))

    return submit(
        site().database,
        assignment_id=assignment.id,
        user_id=author.id,
        uploads=uploads,
        files=files,
        arrived_at=entry.arrived_at,
        no_credit=no_credit,
        entered_by_id=visit().user.id if on_behalf_of else None,
        admit=check,
    )


def record_entry(session: Session, assignment: Assignment, student: User, as_of: datetime) -> None:
    """Logs that the caller submits for the student, and tells them. Raises Refusal."""
    member = select(Member).filter_by(
        course_id=assignment.course_id, user_id=student.id, role=Role.STUDENT
    )
    if not session.scalar(member.where(visit().reaches(Member.user_id))):
        raise Refusal(f"{student.name} is not one of your students in this course.")
    time = format_time(as_of, assignment.course.time_zone)
    change = f"submitted for {student.username}, as of {time}"
    log(session, assignment, "grade", change, visit().user.id)
    if student.email:
        title, address = assignment.current_version.title, site_address(session)
        body = f"{visit().user.name} has submitted work for you to {title}, as of {time}.\n"
        body += address and f"\n{address}/assignments/{assignment.id}/submissions\n"
        subject = f"{assignment.course.title}: work was submitted for you"
        outbox.send(session, student.email, subject, body)
