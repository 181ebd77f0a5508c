"""The mails about regrade requests. They hold only a link: no name, text or score."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses import sections
from ..courses.models import Member, Role, SectionMember
from ..mail import outbox
from ..marking.models import Sheet
from ..marking.release import MAIL_WITHIN
from ..submissions.models import Submission, TeamMember


def tell_staff(session: Session, submission: Submission, site_address: str) -> None:
    """Whoever finished its grading, if they can still be mailed and open it; else instructors."""
    assignment = session.get_one(Assignment, submission.assignment_id)
    members = _members(assignment)
    sheet = session.get(Sheet, submission.id)
    to: list[str | None] = []
    if sheet and sheet.finisher_id and _reaches(session, assignment, sheet.finisher_id, submission):
        to += session.scalars(
            members.where(User.id == sheet.finisher_id, Member.role != Role.STUDENT)
        )
    to = to or list(session.scalars(members.where(Member.role == Role.INSTRUCTOR)))
    link = site_address and f"{site_address}/assignments/{assignment.id}/regrade-requests"
    _send(session, assignment, to, "a student asks for a regrade", link)


def tell_authors(session: Session, submission: Submission, site_address: str) -> None:
    assignment = session.get_one(Assignment, submission.assignment_id)
    to = list(session.scalars(_members(assignment).where(User.id.in_(_authors(submission)))))
    link = site_address and f"{site_address}/submissions/{submission.id}/regrade-requests"
    _send(session, assignment, to, "your regrade request has been answered", link)


def _members(assignment: Assignment) -> Select[str | None]:
    members = select(User.email).join(Member, Member.user_id == User.id)
    return members.where(Member.course_id == assignment.course_id, User.email.is_not(None))


def _authors(submission: Submission) -> Select[int]:
    return select(TeamMember.user_id).filter_by(team_id=submission.team_id)


def _reaches(
    session: Session, assignment: Assignment, user_id: int, submission: Submission
) -> bool:
    own = sections.ids_of(session, assignment.course_id, user_id)
    shared = select(SectionMember).where(
        SectionMember.section_id.in_(own), SectionMember.user_id.in_(_authors(submission))
    )
    return not own or bool(session.scalar(select(shared.exists())))


def _send(
    session: Session, assignment: Assignment, to: list[str | None], news: str, link: str
) -> None:
    course, title = assignment.course.title, assignment.current_version.title
    where = f"Read it here:\n\n{link}" if link else "Sign in to read it."
    body = f"In {title}, in {course}, {news}.\n{where}\n"
    letters = [(address, body) for address in to if address]
    outbox.send_all(session, letters, f"{course}: {title}: {news}", within=MAIL_WITHIN)
