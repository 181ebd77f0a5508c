"""A course's late days, worked out from all the late work that bears on some students."""

from collections.abc import Collection
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from gradeline_feedback import Reader
from gradeline_sdk import Visibility
from sqlalchemy import Select, bindparam, case, literal, select
from sqlalchemy.orm import Session, aliased

from ..assignments.models import Assignment
from ..courses.models import Course
from ..database import UtcDateTime, fetch
from ..id_sets import among, listed
from ..submissions.models import TeamMember, TeamStamp
from .disclosure import shows_after_due, withholds_scores
from .late_days import Spending, Work, spend
from .reckoning import visibilities_of
from .schedule import NO_EXTRAS
from .schedules import Calendar, terms_of
from .trails import MEMBER, Substitutes, Trail, trails_from


def budget_of(calendar: Calendar, course: Course, user_id: int) -> int:
    return course.late_days + calendar.extras[course.id].get(user_id, NO_EXTRAS).late_days


@cache
def is_withheld(visibilities: frozenset[str | None], reader: Reader) -> bool:
    """Even knowing which one counts would tell something of a withheld score."""
    return not all(reader.counts(Visibility(each)) for each in visibilities if each)


class Balance(NamedTuple):
    """One student's late days."""

    left: int
    before: int
    """What is left when an assignment's turn comes."""
    here: int
    """What that assignment spends."""


class Ledger:
    """Days go to assignments in the order of the class's due times."""

    def __init__(
        self,
        session: Session,
        course: Course,
        user_ids: Collection[int],
        scores: Substitutes | None = None,
    ) -> None:
        self._course = course
        in_order = select(Assignment).filter_by(course_id=course.id)
        in_order = in_order.order_by(Assignment.due_at.nulls_last(), Assignment.id)
        self._assignments = {each.id: each for each in session.scalars(in_order)}
        self._calendar = Calendar(session, self._assignments.values())
        self._turns = {id: turn for turn, id in enumerate(self._assignments)}
        trails = self._late_trails(session, user_ids, scores)
        self._trails = sorted(trails, key=lambda trail: self._turns[trail.assignment_id])
        schedules = self._calendar.of_teams({trail.user_ids[0] for trail in trails})
        self._works = [
            Work(
                trail.team_id,
                trail.user_ids,
                trail.attempts,
                self._calendar.tariff(
                    trail.assignment_id, schedules[trail.assignment_id, trail.user_ids[0]]
                ),
            )
            for trail in self._trails
        ]

    def budget_of(self, user_id: int) -> int:
        return budget_of(self._calendar, self._course, user_id)

    def spending(self) -> dict[int, Spending]:
        """By team, for those that may have late work."""
        return spend(self._works, self.budget_of)

    def balance_of(
        self, user_id: int, now: datetime, assignment_id: int = 0, *, staff: bool = False
    ) -> Balance:
        spending = self.spending() if staff else self._spending_as_students_see_it(now)
        budget = self.budget_of(user_id)
        spent = {
            self._turns[trail.assignment_id]: spending[trail.team_id].spent[user_id]
            for trail in self._trails
            if user_id in trail.user_ids
        }
        turn = self._turns.get(assignment_id, len(self._turns))
        earlier = sum(days for each, days in spent.items() if each < turn)
        return Balance(budget - sum(spent.values()), budget - earlier, spent.get(turn, 0))

    def _spending_as_students_see_it(self, now: datetime) -> dict[int, Spending]:
        assignments = {it.team_id: self._assignments[it.assignment_id] for it in self._trails}

        def is_unknown(work: Work) -> bool:
            assignment = assignments[work.team_id]
            after_due = shows_after_due(self._calendar, assignment, now)
            reader = Reader(False, after_due, released=assignment.released)
            hidden = withholds_scores(assignment, work.tariff.schedule, now)
            return hidden or is_withheld(visibilities_of(work.attempts), reader)

        return spend(self._works, self.budget_of, is_unknown)

    def _late_trails(
        self, session: Session, user_ids: Collection[int], scores: Substitutes | None
    ) -> list[Trail]:
        """A late team's days depend on all its members' other late teams, and so on outward."""
        dues = {id: due for id, it in self._assignments.items() if (due := self._earliest_due(it))}
        if not dues:
            return []
        rows = fetch(session, _late_members(tuple(dues.items())), user_ids=listed(user_ids))
        return trails_from(session, dues, rows, scores, staff=False)

    def _earliest_due(self, assignment: Assignment) -> datetime | None:
        """Of anyone's. None if the assignment can take no late days."""
        every = [
            terms_of(assignment),
            *self._calendar.of_sections[assignment.id].values(),
            *self._calendar.of_students[assignment.id].values(),
        ]
        closes = [it.closes_at for it in every if it.closes_at]
        if not closes or assignment.policy.max_late_days == 0:
            return None
        return min([*closes, *(it.due_at for it in every if it.due_at)])


@lru_cache(maxsize=256)
def _late_members(dues: tuple[tuple[int, datetime], ...]) -> Select[*tuple[Any, ...]]:
    """Kept, as building it takes longer than running it for one student."""
    times = {id: literal(due, UtcDateTime) for id, due in dues}
    # Neither a join nor a plain comparison: PostgreSQL would start each round at all the teams.
    stamp_if_late = (
        select(TeamStamp.stamp)
        .where(TeamStamp.team_id == TeamMember.team_id)
        .where(TeamStamp.latest_at > case(times, value=TeamMember.assignment_id))
        .scalar_subquery()
    )
    late = select(*MEMBER[:-1], stamp_if_late).where(stamp_if_late.is_not(None))
    own = late.where(among(TeamMember.user_id, bindparam("user_ids"))).cte("late", recursive=True)
    mate = aliased(TeamMember)
    of_mates = late.where(
        mate.team_id == own.c.team_id,
        mate.user_id != own.c.user_id,
        TeamMember.user_id == mate.user_id,
    )
    return select(own.union(of_mates))
