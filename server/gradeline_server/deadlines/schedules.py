"""Students' schedules as the database has them, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, aliased

from ..assignments.models import Assignment
from ..courses.models import Member, Role, SectionMember
from ..database import fetch
from ..id_sets import among, few, listed
from ..submissions.models import TeamMember
from .hooks import Key, narrowed
from .models import Accommodation, Override
from .pricing import Tariff
from .schedule import NO_EXTRAS, NO_TERMS, Extras, Schedule, Terms, highest, most_generous, resolve

OVERRIDDEN = tuple(getattr(Override, name) for name in Terms._fields)
EXTRAS = tuple(getattr(Accommodation, name) for name in Extras._fields)

_OVERRIDES = select(
    Override.assignment_id, Override.section_id, Override.user_id, *OVERRIDDEN
).where(Override.assignment_id.in_(few("ids")))
_ACCOMMODATIONS = select(Accommodation.course_id, Accommodation.user_id, *EXTRAS).where(
    Accommodation.course_id.in_(few("ids"))
)
_MATE = aliased(TeamMember)
_MATES = (
    select(TeamMember.assignment_id, TeamMember.user_id, _MATE.user_id)
    .join(_MATE, (_MATE.team_id == TeamMember.team_id) & (_MATE.user_id != TeamMember.user_id))
    .where(
        TeamMember.assignment_id.in_(few("ids")), among(TeamMember.user_id, bindparam("user_ids"))
    )
)

_shared_tariff = lru_cache(maxsize=2048)(Tariff)
"""Attempts know their last reckoning's tariff by its identity."""


def schedule_of(session: Session, assignment: Assignment, user_id: int) -> Schedule:
    return schedules_of(session, [assignment], [user_id])[assignment.id, user_id]


def schedules_of(
    session: Session, assignments: Collection[Assignment], user_ids: Collection[int]
) -> Mapping[Key, Schedule]:
    """For every pair: with overrides, accommodations, the team's best, and features' limits."""
    return narrowed(session, assignments, Calendar(session, assignments).of_teams(user_ids))


def terms_of(assignment: Assignment) -> Terms:
    return Terms(
        assignment.opens_at, assignment.due_at, assignment.closes_at, assignment.policy.attempts
    )


class Calendar:
    """All the overrides and accommodations that bear on some assignments."""

    def __init__(self, session: Session, assignments: Collection[Assignment]) -> None:
        self._session = session
        self._assignments = {each.id: each for each in assignments}
        self._resolved: dict[tuple[object, ...], Schedule] = {}
        self._tariffs: dict[tuple[int, Schedule], Tariff] = {}
        self.of_sections: dict[int, dict[int, Terms]] = defaultdict(dict)
        """The overrides by assignment and section."""
        self.of_students: dict[int, dict[int, Terms]] = defaultdict(dict)
        """The overrides by assignment and user."""
        self.extras: dict[int, dict[int, Extras]] = defaultdict(dict)
        """By course and user."""
        overrides = fetch(session, _OVERRIDES, ids=list(self._assignments))
        for assignment_id, section_id, user_id, *terms in overrides:
            by_id = self.of_sections if section_id else self.of_students
            by_id[assignment_id][section_id or user_id] = Terms(*terms)
        course_ids = list({each.course_id for each in assignments})
        for course_id, user_id, *extras in fetch(session, _ACCOMMODATIONS, ids=course_ids):
            self.extras[course_id][user_id] = Extras(*extras)

    def of_class(self, assignment: Assignment, *sections: Terms) -> Schedule:
        """For a student to whom nothing applies but these overrides."""
        return self._resolve(assignment, sections, NO_TERMS, NO_EXTRAS)

    def of_person(self, assignment: Assignment, user_id: int) -> Schedule:
        """Whatever their team."""
        by_section = self.of_sections[assignment.id]
        own = self._section_ids.get(user_id, ()) if by_section else ()
        return self._resolve(
            assignment,
            tuple(by_section[each] for each in own if each in by_section),
            self.of_students[assignment.id].get(user_id, NO_TERMS),
            self.extras[assignment.course_id].get(user_id, NO_EXTRAS),
        )

    def of_teams(self, user_ids: Collection[int]) -> dict[Key, Schedule]:
        """Each user's, as the most generous in their team."""
        found: dict[Key, Schedule] = {}
        varied = []
        for id, assignment in self._assignments.items():
            if self.of_sections[id]:
                special = user_ids
            else:
                special = self.with_own_terms(assignment).intersection(user_ids)
            usual = self.of_class(assignment)
            found.update(((id, user_id), usual) for user_id in user_ids)
            found.update(((id, each), self.of_person(assignment, each)) for each in special)
            if self.of_sections[id] or self.with_own_terms(assignment):
                varied.append(id)
        for id, user_id, mate_id in self._mates(varied, user_ids):
            mate = self.of_person(self._assignments[id], mate_id)
            if mate != found[id, user_id]:
                found[id, user_id] = most_generous([found[id, user_id], mate])
        return found

    def tariff(self, assignment_id: int, schedule: Schedule) -> Tariff:
        key = (assignment_id, schedule)
        if (known := self._tariffs.get(key)) is None:
            assignment = self._assignments[assignment_id]
            known = _shared_tariff(assignment.policy, schedule, assignment.course.time_zone)
            self._tariffs[key] = known
        return known

    def last_close(self, assignment: Assignment) -> datetime | None:
        """After it, nobody can submit for credit: not even a student who has yet to enrol."""
        sections = self.of_sections[assignment.id].values()
        schedules = [self.of_class(assignment), *(self.of_class(assignment, it) for it in sections)]
        schedules += (
            self.of_person(assignment, user_id)
            for user_id in self.with_own_terms(assignment)
            if (assignment.id, user_id) not in self._gone
        )
        return highest([each.closes_at for each in schedules])

    def with_own_terms(self, assignment: Assignment) -> set[int]:
        """The users who have an override or an accommodation."""
        return {*self.of_students[assignment.id], *self.extras[assignment.course_id]}

    def _resolve(
        self, assignment: Assignment, sections: tuple[Terms, ...], own: Terms, extras: Extras
    ) -> Schedule:
        key = (assignment.id, sections, own, extras)
        if key not in self._resolved:
            self._resolved[key] = resolve(
                terms_of(assignment),
                sections,
                own,
                extras,
                grace=assignment.policy.grace,
                zone=assignment.course.time_zone,
            )
        return self._resolved[key]

    def _mates(
        self, assignment_ids: Collection[int], user_ids: Collection[int]
    ) -> Sequence[tuple[int, int, int]]:
        """An assignment, one of the users, and another member of their team."""
        if not assignment_ids or not user_ids:
            return []
        return fetch(self._session, _MATES, ids=list(assignment_ids), user_ids=listed(user_ids))

    @cached_property
    def _section_ids(self) -> Mapping[int, list[int]]:
        """By user, of the sections that have an override."""
        overridden = {id for by_section in self.of_sections.values() for id in by_section}
        rows = select(SectionMember.user_id, SectionMember.section_id)
        found = defaultdict(list)
        for user_id, id in self._session.execute(
            rows.where(SectionMember.section_id.in_(overridden))
        ):
            found[user_id].append(id)
        return found

    @cached_property
    def _gone(self) -> set[Key]:
        """Those with terms of their own who are students no more, and left no team behind."""
        own = {(id, it) for id, of in self._assignments.items() for it in self.with_own_terms(of)}
        students = select(Member.course_id, Member.user_id).where(
            Member.course_id.in_({each.course_id for each in self._assignments.values()}),
            Member.user_id.in_({user_id for _, user_id in own}),
            Member.role == Role.STUDENT,
        )
        enrolled = {tuple(row) for row in self._session.execute(students)}
        gone = {(id, it) for id, it in own if (self._assignments[id].course_id, it) not in enrolled}
        mates = self._mates(self._assignments, {user_id for _, user_id in gone})
        return gone - {(id, user_id) for id, user_id, _ in mates}
