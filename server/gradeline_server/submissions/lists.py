"""The queries behind lists of submissions."""

from sqlalchemy import Select, select

from ..assignments.models import Assignment
from ..jobs.statistics import UNRESOLVED_GRADER_ERRORS
from .models import StoredResult, Submission, TeamMember


def history(assignment: Assignment, user_id: int) -> Select[Submission]:
    team = select(TeamMember.team_id).filter_by(assignment_id=assignment.id, user_id=user_id)
    own = select(Submission).where(Submission.team_id == team.scalar_subquery())
    return own.order_by(Submission.number.desc())


def outdated(assignment: Assignment) -> Select[Submission]:
    """Those whose result comes from an earlier version."""
    return select(Submission).where(
        Submission.assignment_id == assignment.id,
        Submission.graded_version_id < assignment.current_version_id,
    )


def grader_errors(assignment: Assignment) -> Select[Submission]:
    """Those whose latest grading failed, be it the first or a regrade."""
    failed = UNRESOLVED_GRADER_ERRORS.with_only_columns(StoredResult.submission_id)
    return select(Submission).where(
        Submission.assignment_id == assignment.id, Submission.id.in_(failed)
    )
