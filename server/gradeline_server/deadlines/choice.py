"""Picking the submission that counts, where the assignment lets students choose."""

from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import database_time
from ..refusal import Refusal
from ..submissions.models import Submission, TeamMember
from .counting import Counted, counted
from .policy import Counting

_MEMBERS = select(TeamMember.user_id).filter_by(team_id=bindparam("team_id"))


def team_standing(
    session: Session,
    assignment: Assignment,
    submission: Submission,
    user_id: int,
    now: datetime,
    *,
    staff: bool,
) -> Counted:
    """That of the submission's team: as the user has it, if they are in it."""
    members = session.scalars(_MEMBERS, {"team_id": submission.team_id}).all()
    user_id = user_id if user_id in members else min(members, default=submission.submitter_id)
    return counted(session, [assignment], [user_id], now, staff=staff)[assignment.id, user_id]


def choose(
    session: Session, submission_id: int, actor: User, now: datetime, *, staff: bool
) -> None:
    """Its authors may choose until their close, and staff at any time. Raises Refusal."""
    submission = session.get_one(Submission, submission_id)
    assignment = session.get_one(Assignment, submission.assignment_id)
    if assignment.policy.counting is not Counting.CHOSEN:
        raise Refusal("This assignment doesn't let anyone choose which submission counts.")
    standing = team_standing(session, assignment, submission, actor.id, now, staff=staff)
    if not staff and standing.schedule.has_closed(now):
        raise Refusal("The assignment has closed, so your choice stands. Ask your instructor.")
    if standing.price_of(submission.id) is None:
        raise Refusal("Only a submission that is for credit and has a score can count.")
    submission.chosen_at = database_time(session)
    author = session.get_one(User, submission.submitter_id)
    change = f"chose submission {submission.id}, by {author.username}, as the one that counts"
    log(session, assignment, "grade", change, actor.id)
