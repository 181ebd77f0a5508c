"""Blind grading: which assignments have it, and the mask for a submission's authors."""

from collections.abc import Collection

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member
from ..submissions.models import Submission, TeamMember
from ..teams.models import FormerTeammate
from .masks import Mask, Person
from .models import MarkingSettings


def blind_assignment_ids(session: Session, assignment_ids: Collection[int]) -> set[int]:
    blind = select(MarkingSettings.assignment_id).where(MarkingSettings.blind)
    return set(session.scalars(blind.where(MarkingSettings.assignment_id.in_(assignment_ids))))


def is_blind(session: Session, assignment_id: int) -> bool:
    return bool(blind_assignment_ids(session, [assignment_id]))


def alias(team_id: int) -> str:
    """A team belongs to one assignment, so an alias tells nothing about another."""
    return f"Anonymous {team_id}"


def mask_of(session: Session, submission: Submission) -> Mask:
    """It hides all who may have had a hand in the team's work, even if they have left."""
    course_id = select(Assignment.course_id).filter_by(id=submission.assignment_id)
    enrolled = (Member.user_id == User.id) & (Member.course_id == course_id.scalar_subquery())
    members = select(TeamMember.user_id).filter_by(team_id=submission.team_id)
    senders = select(Submission.submitter_id).filter_by(team_id=submission.team_id)
    former = select(FormerTeammate.mate_id).filter_by(assignment_id=submission.assignment_id)
    former = former.where(FormerTeammate.user_id.in_(union(members, senders)))
    authors = union(members, senders, former)
    people = select(User.name, User.username, User.email, Member.student_id)
    people = people.outerjoin(Member, enrolled).where(User.id.in_(authors))
    return Mask(tuple(Person(*row) for row in session.execute(people.order_by(User.id))))
