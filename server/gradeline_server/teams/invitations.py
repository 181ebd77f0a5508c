"""Students forming their own teams. Nobody who has seen a team's work can leave it."""

from datetime import datetime

from sqlalchemy import delete, func, or_, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..deadlines.counting import counted
from ..deadlines.schedules import schedule_of
from ..mail import outbox
from ..refusal import Refusal
from ..submissions.lists import history
from .drafts import has_read_a_teammate
from .models import Forming, TeamInvitation, TeamRule
from .regrouping import regroup
from .rosters import student_ids, team_with

MAX_OPEN_INVITATIONS = 10


def obstacle(session: Session, assignment: Assignment, user: User, now: datetime) -> str:
    """Why the student can't change their team now, if they can't."""
    rule = session.get(TeamRule, assignment.id)
    if rule is None:
        return "Everyone works alone on this assignment."
    if rule.formed_by is not Forming.STUDENTS:
        return "Your instructor makes the teams for this assignment."
    if user.id not in session.scalars(student_ids(assignment.course_id).filter_by(user_id=user.id)):
        return "Only students can be in a team."
    if schedule_of(session, assignment, user.id).is_past_due(now):
        return "The assignment is past due, so only your instructor can change a team now."
    return ""


def has_submitted(session: Session, assignment: Assignment, user: User) -> bool:
    return bool(session.scalar(select(history(assignment, user.id).exists())))


def tie(session: Session, assignment: Assignment, user: User) -> str:
    """Why the student can't leave their team by themselves, if they can't."""
    if has_submitted(session, assignment, user):
        return "Your team has submitted, so only your instructor can take you out of it."
    if has_read_a_teammate(session, assignment, user):
        return "You have opened a teammate's draft, so only your instructor can take you out."
    return ""


def invite(
    session: Session, assignment: Assignment, sender: User, who: str, now: datetime, path: str
) -> User:
    """`who` is a username or an address, and `path` that of the page on which to answer."""
    _require_free(session, assignment, sender, now)
    classmates = select(User).where(User.id.in_(student_ids(assignment.course_id)))
    named = classmates.where(or_(User.username == who.lower(), User.email == who.lower()))
    invited = session.scalar(named.order_by(User.username != who.lower()))
    if invited is None:
        raise Refusal("No student in this course has that username or email address. Ask them.")
    team = team_with(session, assignment, sender)
    if invited.id in {each.id for each in team}:
        raise Refusal("That is you." if invited.id == sender.id else "They are in your team.")
    _require_room(session, assignment, team)
    if len(team_with(session, assignment, invited)) > 1:
        raise Refusal(f"{invited.name} is already in another team.")
    if session.get(TeamInvitation, (assignment.id, invited.id, sender.id)):
        return invited
    sent = select(func.count()).where(
        TeamInvitation.assignment_id == assignment.id, TeamInvitation.sender_id == sender.id
    )
    if session.execute(sent).scalar_one() >= MAX_OPEN_INVITATIONS:
        raise Refusal(f"You have {MAX_OPEN_INVITATIONS} invitations open. Withdraw one first.")
    session.add(
        TeamInvitation(assignment_id=assignment.id, invited_id=invited.id, sender_id=sender.id)
    )
    if invited.email and (address := site_address(session)):
        title = f"{assignment.current_version.title} in {assignment.course.title}"
        body = (
            f"{sender.name} invites you to their team for {title}.\n\n"
            f"Accept or decline here: {address}{path}\n"
        )
        outbox.send(session, invited.email, f"A team for {title}", body)
    return invited


def accept(
    session: Session, assignment: Assignment, user: User, sender_id: int, now: datetime
) -> None:
    """What either side has submitted becomes the team's, with the attempts that it took."""
    _require_free(session, assignment, user, now)
    if not session.get(TeamInvitation, (assignment.id, user.id, sender_id)):
        raise Refusal("That invitation is no longer open. Ask for a new one.")
    sender = session.get_one(User, sender_id)
    if obstacle(session, assignment, sender, now):
        raise Refusal(f"The team of {sender.name} can't change any more. Ask your instructor.")
    if len(team_with(session, assignment, user)) > 1:
        raise Refusal("You are already in a team. Leave it first.")
    team = team_with(session, assignment, sender)
    _require_room(session, assignment, team)
    sides = counted(session, [assignment], [user.id, sender.id], now).values()
    used, caps = sum(it.attempts_used for it in sides), [it.schedule.attempts for it in sides]
    if all(caps) and used > (cap := max(each or 0 for each in caps)):
        raise Refusal(
            f"Together you have used {used} attempts, and a team has only {cap}. So only your "
            "instructor can put you in one team."
        )
    # Their own invitations were to a team that is no more.
    own = delete(TeamInvitation).filter_by(assignment_id=assignment.id, sender_id=user.id)
    session.execute(own)
    regroup(session, assignment, [[user.id, *(each.id for each in team)]], actor_id=user.id)


def cancel(session: Session, assignment: Assignment, invited_id: int, sender_id: int) -> None:
    session.execute(
        delete(TeamInvitation).filter_by(
            assignment_id=assignment.id, invited_id=invited_id, sender_id=sender_id
        )
    )


def leave(session: Session, assignment: Assignment, user: User, now: datetime) -> None:
    _require_free(session, assignment, user, now)
    if len(team_with(session, assignment, user)) == 1:
        raise Refusal("You are not in a team.")
    if reason := tie(session, assignment, user):
        raise Refusal(reason)
    regroup(session, assignment, [[user.id]], actor_id=user.id)


def _require_free(session: Session, assignment: Assignment, user: User, now: datetime) -> None:
    if reason := obstacle(session, assignment, user, now):
        raise Refusal(reason)


def _require_room(session: Session, assignment: Assignment, team: list[User]) -> None:
    if len(team) >= (limit := session.get_one(TeamRule, assignment.id).max_size):
        raise Refusal(f"The team is full: it may have {limit} members.")
