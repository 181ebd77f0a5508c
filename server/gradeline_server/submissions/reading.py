"""Who may read a submission, and the only ways in which its result reaches them."""

from collections.abc import Collection
from typing import NamedTuple

from flask import g
from gradeline_feedback import Reader, Report, report_for, visible_score
from gradeline_sdk import Visibility
from sqlalchemy import ColumnElement, bindparam, exists, select, true
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.visited import visited_assignment
from ..deadlines.readers import own_reader
from ..jobs.models import Job
from ..jobs.statistics import UNRESOLVED_GRADER_ERRORS
from ..marking.blind import is_blind, mask_of
from ..marking.masks import Mask
from ..marking.reports import marked_report
from ..marking.totals import totals_of
from ..marking.work import work_of
from ..web.access import Rule, Visit, visit
from ..web.site import reading
from .models import StoredResult, Submission, TeamMember
from .services import GRADE, load_result, team_of

_HAS_JOB = select(exists().where(Job.kind == GRADE, Job.subject_id == bindparam("id")))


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
    work = work_of(session, submission, visited_assignment(session, submission.assignment_id))
    if work is None:
        return None
    return marked_report(session, work, reader_of(work.assignment), mask_for(session, submission))


def is_blinded(session: Session, assignment_id: int) -> bool:
    """Whether the caller is a TA from whom blind grading hides this assignment's authors."""
    return visit().is_staff and not visit().is_instructor and is_blind(session, assignment_id)


def mask_for(session: Session, submission: Submission) -> Mask | None:
    """For all that shows the caller a submission's names or files."""
    if submission.submitter_id == visit().user.id:
        return None
    return mask_of(session, submission) if is_blinded(session, submission.assignment_id) else None


def failed_regrade_of(session: Session, submission: Submission) -> Report | None:
    """For staff: the grader error of a regrade, which left the earlier result in place."""
    if not visit().is_staff:
        return None
    error = session.scalar(
        UNRESOLVED_GRADER_ERRORS.where(StoredResult.submission_id == submission.id)
    )
    if error is None or error.id == submission.current_result_id:
        return None
    report = report_for(load_result(session, error), Reader(staff=True))
    return mask.everything(report, {}) if (mask := mask_for(session, submission)) else report


def score_of(result: StoredResult, assignment: Assignment) -> float | None:
    return visible_score(result.score, Visibility(result.score_visibility), reader_of(assignment))


class Score(NamedTuple):
    """A submission's own score, as its report has it."""

    points: float | None
    provisional: bool
    marked: bool
    """Staff's points are in it, so it is a score even if no step gave one."""


def scores_of(submissions: Collection[Submission], assignment: Assignment) -> dict[int, Score]:
    """For a list, by submission. Those without a result are left out. Each row may ask."""
    scores: dict[int, Score] = g.setdefault("scores", {})
    wanted = (each for each in submissions if each.id not in scores)
    results = {each.id: each.current_result for each in wanted if each.current_result}
    if not results:
        return scores
    with reading() as session:
        totals = totals_of(session, results.keys())
    for id, result in results.items():
        total, score = totals[id].shown(staff=visit().is_staff), score_of(result, assignment)
        if total.mend:
            is_withheld = total.hides_score_from(reader_of(assignment))
            score = None if is_withheld else 0 if result.status == "rejected" else score
        points = None if score is None else total.added_to(score)
        is_marked = total.started or total.finished or total.stale
        provisional = not total.complete if is_marked else result.provisional
        scores[id] = Score(points, provisional, bool(total.lines))
    return scores


def has_job(session: Session, submission: Submission) -> bool:
    """Whether a grading is still to come, be it the first or a regrade."""
    return bool(session.scalar(_HAS_JOB, {"id": submission.id}))
