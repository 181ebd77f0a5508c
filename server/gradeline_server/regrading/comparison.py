"""Who would gain or lose by a regrade, in final grades, and on which tests."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session, aliased

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import assignments_of
from ..courses.models import Member, Role
from ..deadlines.counting import Counted, counted
from ..grades.grade import rounded
from ..grades.grades import Grade, Key, Substitute, grades_from
from ..submissions.models import StoredResult, Submission
from .models import Change, Outcome, Regrade, RegradeItem
from .verdicts import changed_verdicts

UNMARKED = "It has yet to be graded by hand."

Substitutes = Mapping[int, Substitute]
"""By submission."""


class Difference(NamedTuple):
    """The columns of a `Change`."""

    user_id: int
    before: float | None
    after: float | None
    max_before: float
    max_after: float
    gain: float
    submission_id: int | None
    remark: str
    lowers_others: bool
    now_passed: str
    now_failed: str


@dataclass(frozen=True)
class Comparison:
    made_at: datetime
    changes: list[Difference]
    kept_ids: Collection[int]
    """The submissions whose earlier result stays."""
    usernames: Mapping[int, str]


def gain_of(
    before: float | None, max_before: float, after: float | None, max_after: float
) -> float:
    """In points of the new maximum, so that halving every score and the maximum is no loss."""
    scale = max_after / max_before if max_before and max_after else 1
    return rounded((after or 0) - (before or 0) * scale)


class Comparer:
    def __init__(self, session: Session, regrade: Regrade, now: datetime) -> None:
        self._session, self._regrade, self._now = session, regrade, now
        self._assignment = session.get_one(Assignment, regrade.assignment_id)
        students = select(User.id, User.username).join(Member, Member.user_id == User.id)
        students = students.filter_by(course_id=self._assignment.course_id, role=Role.STUDENT)
        self._usernames = dict(session.execute(students).all())
        old, new = aliased(StoredResult), aliased(StoredResult)
        rows = (
            select(Submission.id, Submission.team_id, old.score, old.max_score)
            .add_columns(new.id, new.score, new.max_score, new.provisional)
            .join(RegradeItem, RegradeItem.submission_id == Submission.id)
            .join(new, new.id == RegradeItem.new_result_id)
            .outerjoin(old, old.id == Submission.current_result_id)
            .where(RegradeItem.regrade_id == regrade.id, RegradeItem.outcome == Outcome.READY)
        )
        self._new: dict[int, Substitute] = {}
        self._team_ids: dict[int, int] = {}
        self._lowered: set[int] = set()
        for id, team_id, score, most, *columns in session.connection().execute(rows).all():
            it = self._new[id] = Substitute(*columns)
            self._team_ids[id] = team_id
            if score is not None and (
                it.score is None or gain_of(score, most, it.score, it.max_score) < 0
            ):
                self._lowered.add(id)
        self._standings, self._grades = self._state([self._assignment], self._usernames, {})

    def plain(self) -> Comparison:
        return self._keeping(set())

    def never_lowering(self) -> Comparison:
        """No submission's score falls. A team whose grade would fall even so is left as it is.

        That can happen when another attempt comes to count, which has fewer manual points.
        """
        comparison = self._keeping(self._lowered)
        while True:
            losers = (it.user_id for it in comparison.changes if it.gain < 0 or it.lowers_others)
            teams = {self._standings[self._assignment.id, each].team_id for each in losers}
            theirs = {id for id, team_id in self._team_ids.items() if team_id in teams}
            if theirs.issubset(comparison.kept_ids):
                return comparison
            comparison = self._keeping(theirs.union(comparison.kept_ids))

    def _state(
        self, assignments: Collection[Assignment], user_ids: Collection[int], new: Substitutes
    ) -> tuple[Mapping[Key, Counted], Mapping[Key, Grade]]:
        found = counted(self._session, assignments, user_ids, self._now, scores=new, staff=True)
        return found, grades_from(self._session, assignments, found, staff=True, substitutes=new)

    def _keeping(self, kept_ids: set[int]) -> Comparison:
        new = {id: it for id, it in self._new.items() if id not in kept_ids}
        standings, grades = self._state([self._assignment], self._usernames, new)
        spenders = [
            key[1]
            for key, it in standings.items()
            if it.late_days != self._standings[key].late_days
        ]
        lowered_elsewhere = self._lowered_elsewhere(spenders, new)
        counting = {it.submission_id or 0 for it in standings.values()}
        verdicts = changed_verdicts(self._session, self._regrade.id, counting & new.keys())
        changes = []
        for key, after in grades.items():
            before, user_id = self._grades[key], key[1]
            passed, failed = verdicts.get(after.submission_id or 0, ("", ""))
            remark = _remark(self._standings[key], standings[key], before, after)
            lowers_others = user_id in lowered_elsewhere
            is_same = (before.score, before.max_score) == (after.score, after.max_score)
            if is_same and not (passed or failed or lowers_others or _moved(before, after)):
                continue
            gain = gain_of(before.score, before.max_score, after.score, after.max_score)
            scores = before.score, after.score, before.max_score, after.max_score, gain
            changes.append(
                Difference(
                    user_id, *scores, after.submission_id, remark, lowers_others, passed, failed
                )
            )
        return Comparison(self._now, changes, kept_ids, self._usernames)

    def _lowered_elsewhere(self, user_ids: Collection[int], new: Substitutes) -> set[int]:
        if not user_ids:
            return set()
        others = assignments_of(self._assignment.course).where(Assignment.id != self._assignment.id)
        assignments = self._session.scalars(others).all()
        before, after = (self._state(assignments, user_ids, each)[1] for each in ({}, new))
        return {key[1] for key, it in after.items() if (it.score or 0) < (before[key].score or 0)}


def store_comparison(session: Session, regrade: Regrade, comparison: Comparison) -> None:
    session.execute(delete(Change).filter_by(regrade_id=regrade.id))
    if rows := [each._asdict() | {"regrade_id": regrade.id} for each in comparison.changes]:
        session.connection().execute(insert(Change), rows)
    tests: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for change in comparison.changes:
        for side, listed in enumerate((change.now_passed, change.now_failed)):
            for label in listed.split():
                tests[label][side] += 1
    regrade.tests, regrade.compared_at = dict(tests), comparison.made_at
    regrade.comparison_failure = None


def _moved(before: Grade, after: Grade) -> bool:
    return before.submission_id != after.submission_id


def _remark(old: Counted, new: Counted, before: Grade, after: Grade) -> str:
    remarks = []
    if old.attempt and new.attempt and _moved(before, after):
        remarks.append(f"Submission {new.attempt.number} counts in place of {old.attempt.number}.")
        if after.provisional and not before.provisional:
            remarks.append(UNMARKED)
    if new.attempt and new.attempt.status == "rejected":
        remarks.append("The new version can't use the upload.")
    if after.overridden or after.excused:
        remarks.append("The override stands." if after.overridden else "Excused.")
    return " ".join(remarks)
