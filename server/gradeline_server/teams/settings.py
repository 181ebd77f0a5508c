"""Whether an assignment has teams, who forms them, and how large they may be."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import log
from ..refusal import Refusal
from ..submissions.models import TeamMember
from .models import Forming, TeamInvitation, TeamRule
from .rosters import enrolled

MAX_SIZE = 30


def set_rule(
    session: Session,
    assignment: Assignment,
    formed_by: Forming | None,
    max_size: int,
    *,
    actor_id: int | None,
) -> None:
    """With `formed_by` None, everyone works alone."""
    old = session.get(TeamRule, assignment.id)
    new = None
    if formed_by:
        new = TeamRule(assignment_id=assignment.id, formed_by=formed_by, max_size=max_size)
    if _terms(old) == _terms(new):
        return
    sizes = select(func.count()).select_from(TeamMember).where(enrolled(assignment))
    largest = session.scalar(sizes.group_by(TeamMember.team_id).order_by(func.count().desc()))
    if largest and largest > (max_size if new else 1):
        raise Refusal(f"There is already a team of {largest}. Split it up first.")
    change = f"changed the teams from {_terms(old)} to {_terms(new)}"
    log(session, assignment, "assignment", change, actor_id)
    if formed_by is not Forming.STUDENTS:
        session.execute(delete(TeamInvitation).filter_by(assignment_id=assignment.id))
    if new:
        session.merge(new)
    else:
        session.delete(old)


def _terms(rule: TeamRule | None) -> str:
    return f"up to {rule.max_size}, formed by {rule.formed_by}" if rule else "none"
