"""What a submission would cost a student if they sent it now."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..courses.models import Course
from ..refusal import Refusal
from . import hooks
from .allowance import Allowance
from .ledger import Ledger, budget_of
from .pricing import Price
from .schedules import Calendar
from .trails import Trail, trails_of


@dataclass(frozen=True)
class Prospect:
    allowance: Allowance
    price: Price
    late_days_left: int | None = None
    """Of their own for the term. None if they never had any."""
    takes_later_days: bool = False
    """It needs late days that an assignment with a later due time is using."""

    @property
    def is_dear(self) -> bool:
        return bool(self.price.late_days) or any(line.points < 0 for line in self.price.lines)


def admit(session: Session, entry: hooks.Entry) -> None:
    """Raises Refusal. Inside the write that stores the upload, no race can pass a limit."""
    allowance, _, _ = _load(session, entry.assignment, entry.user_id, entry.arrived_at)
    if refusal := allowance.refusal(no_credit=entry.no_credit):
        raise Refusal(refusal)
    hooks.admit(session, entry)


def prospect_of(session: Session, assignment: Assignment, user_id: int, now: datetime) -> Prospect:
    """It tells nothing of a withheld score, so the student may see all of it."""
    allowance, calendar, trail = _load(session, assignment, user_id, now)
    course, members = assignment.course, trail.user_ids if trail else [user_id]

    def price(late_days: int) -> Price:
        attempt, max_score = allowance.attempts_used + 1, assignment.current_version.max_score
        return allowance.tariff.price(now, attempt, max_score, late_days)

    if not any(budget_of(calendar, course, each) for each in members):
        return Prospect(allowance, price(0))
    ledger = Ledger(session, course, members)
    balances = [ledger.balance_of(each, now, assignment.id) for each in members]
    own = balances[members.index(user_id)]
    found = price(max(each.before for each in balances))
    takes_later_days = min(found.late_days, own.before) > own.left + own.here
    return Prospect(allowance, found, own.left, takes_later_days)


def late_days_of(
    session: Session, course: Course, user_id: int, now: datetime, *, staff: bool = False
) -> tuple[int, int] | None:
    """How many a student has left, and their budget. None if that is 0."""
    ledger = Ledger(session, course, [user_id])
    budget = ledger.budget_of(user_id)
    return (ledger.balance_of(user_id, now, staff=staff).left, budget) if budget else None


def _load(
    session: Session, assignment: Assignment, user_id: int, now: datetime
) -> tuple[Allowance, Calendar, Trail | None]:
    calendar, key = Calendar(session, [assignment]), (assignment.id, user_id)
    of_team = calendar.of_teams([user_id])
    schedule = hooks.narrowed(session, [assignment], of_team)[key]
    trail = next(iter(trails_of(session, [assignment.id], [user_id])), None)
    tariff = calendar.tariff(assignment.id, of_team[key])
    return Allowance(tariff, schedule, trail.attempts if trail else (), now), calendar, trail
