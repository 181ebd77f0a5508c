"""Who may read a submission, and the only ways in which its result reaches them."""

from gradeline_feedback import Reader, Report, report_for, visible_score
from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, exists, select, true
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..deadlines.readers import own_reader
from ..jobs.models import Job
from ..jobs.statistics import UNRESOLVED_GRADER_ERRORS
from ..web.access import Rule, Visit, visit
from ..web.site import reading
from .models import StoredResult, Submission, TeamMember
from .services import GRADE, load_result, team_of


def _is_author_or_staff(visit: Visit) -> bool:
    if visit.is_staff:
        return True
    submission: Submission = visit.things["submission"]
    with reading() as session:
        return team_of(session, submission.assignment_id, visit.user.id) == submission.team_id


AUTHORS_AND_STAFF = Rule("the submission's authors and the course's staff", _is_author_or_staff)


def within_reach() -> ColumnElement[bool]:
    """For a staff list of submissions: a TA with sections gets only those of their students."""
    if not visit().section_ids:
        return true()
    teams = select(TeamMember.team_id).where(visit().reaches(TeamMember.user_id))
    return Submission.team_id.in_(teams)


def reader_of(assignment: Assignment) -> Reader:
    return own_reader(assignment)


def report_of(session: Session, submission: Submission) -> Report | None:
    """None until it is graded."""
    if submission.current_result is None:
        return None
    assignment = session.get_one(Assignment, submission.assignment_id)
    return report_for(load_result(session, submission.current_result), reader_of(assignment))


def failed_regrade_of(session: Session, submission: Submission) -> Report | None:
    """For staff: the grader error of a regrade, which left the earlier result in place."""
    if not visit().is_staff:
        return None
    error = session.scalar(
        UNRESOLVED_GRADER_ERRORS.where(StoredResult.submission_id == submission.id)
    )
    if error is None or error.id == submission.current_result_id:
        return None
    return report_for(load_result(session, error), Reader(staff=True))


def score_of(result: StoredResult, assignment: Assignment) -> float | None:
    return visible_score(result.score, Visibility(result.score_visibility), reader_of(assignment))


def has_job(session: Session, submission: Submission) -> bool:
    """Whether a grading is still to come, be it the first or a regrade."""
    waiting = exists().where(Job.kind == GRADE, Job.subject_id == submission.id)
    return bool(session.scalar(select(waiting)))
