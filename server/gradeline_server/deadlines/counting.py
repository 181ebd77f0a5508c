"""The submission that counts for each student, worked out on every reading and so never stale."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from gradeline_feedback import Reader
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..courses.models import Course
from .choosing import Attempt, Candidate
from .disclosure import shows_after_due, withholds_scores
from .hooks import Key, narrowed
from .late_days import Spending
from .ledger import Ledger, budget_of, is_withheld
from .pricing import FREE, Line, Price, Tariff
from .reckoning import reckon
from .schedule import Schedule
from .schedules import Calendar
from .trails import Substitutes, Trail, trails_of

__all__ = ["Attempt", "Counted", "Line", "counted"]

NO_SPENDING = Spending(0, {})


class Counted(NamedTuple):
    """How one user stands in one assignment. Nothing in it is filtered: heed `withheld`."""

    schedule: Schedule
    attempt: Attempt | None = None
    """The one that counts. If none has a score, the latest for credit."""
    score: float | None = None
    """Its automatic score, without `lines`; 0 if the work is missing."""
    lines: tuple[Line, ...] = ()
    """Its bonus and penalties."""
    late: bool = False
    late_days: int = 0
    """Those that this user spends on it."""
    missing: bool = False
    """It has closed for them, and nothing has a score or could still get one."""
    withheld: bool = False
    """The student may learn neither the score, nor the lines, nor which submission counts."""
    submissions: int = 0
    """Like the next three, without those that are for no credit."""
    attempts_used: int = 0
    ungraded: int = 0
    grader_errors: int = 0
    team_id: int | None = None
    candidates: Sequence[Candidate] = ()
    """All that could count, each with its price."""
    struck_out: Collection[int] = ()
    """The ids of those that were accepted for credit, before the close was moved ahead of them."""

    def price_of(self, submission_id: int) -> Price | None:
        """None if it can't count."""
        return next((it.price for it in self.candidates if it.attempt.id == submission_id), None)

    @property
    def submission_id(self) -> int | None:
        return self.attempt.id if self.attempt else None

    @property
    def adjustment(self) -> float:
        """The sum of `lines`."""
        return round(sum(line.points for line in self.lines), 2)

    @property
    def attempts_left(self) -> int | None:
        return self.schedule.attempts_left(self.attempts_used)


def counted(
    session: Session,
    assignments: Collection[Assignment],
    user_ids: Collection[int],
    now: datetime,
    *,
    scores: Substitutes | None = None,
    staff: bool = False,
) -> Mapping[Key, Counted]:
    """For every pair of assignment id and user id. `scores` stand in for those submissions'.

    For `staff`, a mended copy bears on the choice before it is released.
    """
    by_id = {each.id: each for each in assignments}
    calendar = Calendar(session, assignments)
    of_teams = calendar.of_teams(user_ids)
    schedules = narrowed(session, assignments, of_teams)
    trails = trails_of(session, by_id, user_ids, scores=scores, staff=staff)
    tariffs = {}
    for trail in trails:
        for user_id in trail.user_ids:
            if schedule := of_teams.get((trail.assignment_id, user_id)):
                tariffs[trail.team_id] = calendar.tariff(trail.assignment_id, schedule)
    spending = _spending(session, calendar, by_id, trails, tariffs, scores)
    readers = {
        id: Reader(False, shows_after_due(calendar, it, now), released=it.released)
        for id, it in by_id.items()
    }

    found: dict[Key, Counted] = {}
    for trail in trails:
        id, tariff = trail.assignment_id, tariffs[trail.team_id]
        days = spending.get(trail.team_id, NO_SPENDING)
        attempts, among, chosen, used, ungraded, errors, struck_out, visibilities = reckon(
            trail.attempts, tariff, days.available
        )
        attempt, price = chosen or (attempts[-1] if attempts else None, FREE)
        withheld = chosen is not None and (
            is_withheld(visibilities, readers[id])
            or (tariff.policy.withhold_scores and withholds_scores(by_id[id], tariff.schedule, now))
        )
        for user_id in trail.user_ids:
            if schedule := schedules.get((id, user_id)):
                missing = not (chosen or ungraded or errors) and schedule.has_closed(now)
                found[id, user_id] = Counted(
                    schedule,
                    attempt,
                    chosen.attempt.score if chosen else 0.0 if missing else None,
                    price.lines,
                    price.late,
                    days.spent.get(user_id, 0),
                    missing,
                    withheld,
                    len(attempts),
                    used,
                    ungraded,
                    errors,
                    trail.team_id,
                    among,
                    struck_out,
                )
    for key, schedule in schedules.items():
        if key not in found:
            missing = schedule.has_closed(now)
            found[key] = Counted(schedule, score=0.0 if missing else None, missing=missing)
    return found


def _spending(
    session: Session,
    calendar: Calendar,
    assignments: Mapping[int, Assignment],
    trails: Sequence[Trail],
    tariffs: Mapping[int, Tariff],
    scores: Substitutes | None,
) -> dict[int, Spending]:
    """By team. Only those with late work, and days to spend, have their whole term read."""
    late: dict[Course, set[int]] = defaultdict(set)
    for trail in trails:
        tariff = tariffs[trail.team_id]
        schedule, last = tariff.schedule, trail.attempts.latest_at
        if last and schedule.is_past_due(last) and schedule.close_is_set and tariff.takes_late_days:
            course = assignments[trail.assignment_id].course
            if any(budget_of(calendar, course, id) for id in trail.user_ids):
                late[course].update(trail.user_ids)
    found: dict[int, Spending] = {}
    for course, user_ids in late.items():
        found |= Ledger(session, course, user_ids, scores).spending()
    return found
