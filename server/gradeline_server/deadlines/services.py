"""Changing an assignment's times and rules. Every change goes to the audit log."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import log, set_deadline
from ..refusal import Refusal
from ..times import format_time
from .policy import Policy
from .schedule import Terms
from .wording import rules


def set_terms(
    session: Session,
    assignment_id: int,
    times: Terms,
    policy: Policy | None = None,
    *,
    actor_id: int | None,
) -> None:
    """The class's three times, and its policy unless that is None. Raises Refusal."""
    assignment = session.get_one(Assignment, assignment_id)
    policy = policy or assignment.policy
    require_sound(times, policy)
    set_deadline(session, assignment_id, times.due_at, actor_id=actor_id)
    zone = assignment.course.time_zone
    changes = [
        (name, time_or_none(old, zone), time_or_none(new, zone))
        for name, old, new in [
            ("opening", assignment.opens_at, times.opens_at),
            ("close", assignment.closes_at, times.closes_at),
        ]
    ]
    old_rules, new_rules = rules(assignment.policy), rules(policy)
    changes += [(name, old_rules[name], new_rules[name]) for name in new_rules]
    for name, old, new in changes:
        if old != new:
            log(
                session, assignment, "deadline", f"changed the {name} from {old} to {new}", actor_id
            )
    assignment.opens_at, assignment.closes_at = times.opens_at, times.closes_at
    assignment.policy_json = policy.model_dump_json(exclude_defaults=True)


def require_sound(times: Terms, policy: Policy) -> None:
    """Refuses what would silently do nothing."""
    if times.closes_at and not times.due_at:
        raise Refusal("A close needs a deadline. To take no late work, give only the deadline.")
    require_order(times)
    if policy.late_penalty and not (
        times.due_at and (times.closes_at or times.due_at) > times.due_at
    ):
        raise Refusal(
            "A late penalty needs a close after the deadline. Without one, no late work is taken."
        )
    if policy.early_bonus and not times.due_at:
        raise Refusal("An early bonus needs a deadline to be early for.")
    if policy.excess_penalty and not policy.attempts:
        raise Refusal("A penalty for further attempts needs the number of attempts that are free.")


def require_order(times: Terms) -> None:
    if times.closes_at and times.due_at and times.closes_at < times.due_at:
        raise Refusal("The close is before the deadline. It is the last moment for late work.")
    end = times.due_at or times.closes_at
    if times.opens_at and end and times.opens_at >= end:
        raise Refusal("It would be due before it opens. Check the opening and the deadline.")


def time_or_none(moment: datetime | None, zone: str) -> str:
    return format_time(moment, zone) if moment else "none"


def setting(times: Terms, actor_id: int) -> Callable[[Session, Assignment], None]:
    """For `add_assignment`'s `then`, so that it is never seen without its times."""
    return lambda session, assignment: set_terms(session, assignment.id, times, actor_id=actor_id)
