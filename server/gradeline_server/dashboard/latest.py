"""Where a class stands now: each team's latest graded submission, and who is behind."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor
from typing import NamedTuple

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session, aliased

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..grades.models import Ruling, RulingKind
from ..grades.students import students_of
from ..submissions.models import Submission, Team, TeamMember
from ..web.access import visit
from .models import ResultFacts

BANDS = 10
STUCK_AFTER = 3
"""Submissions in a row that did no better than the one before them."""


class Latest(NamedTuple):
    """The facts are None while a background job has yet to find them."""

    submission_id: int
    share: float | None
    passed: str | None
    failed: str | None
    compile_errors: str | None
    findings: str | None

    @property
    def band(self) -> int | None:
        return None if self.share is None else band_of(self.share)


def band_of(share: float) -> int:
    """0 for under 10%, up to 9 for 90% and more."""
    return min(floor(round(share * BANDS, 6)), BANDS - 1)


def team_ids(assignment: Assignment) -> Select[int]:
    """Those with a student whom the caller may see. What staff submit is left out."""
    return (
        select(TeamMember.team_id)
        .join(Member, Member.user_id == TeamMember.user_id)
        .where(TeamMember.assignment_id == assignment.id, visit().reaches(TeamMember.user_id))
        .where(Member.course_id == assignment.course_id, Member.role == Role.STUDENT)
    )


def latest_of(session: Session, assignment: Assignment) -> list[Latest]:
    facts = (getattr(ResultFacts, name) for name in Latest._fields[1:])
    query = _with_facts(assignment).add_columns(*facts)
    return list(map(Latest._make, session.connection().execute(query).all()))


def stuck_ids(session: Session, assignment: Assignment) -> Sequence[int]:
    """Latest submissions that still fail a test or don't compile, after tries that didn't help."""
    earlier, its_facts = aliased(Submission), aliased(ResultFacts)
    shares = (
        select(its_facts.share)
        .join(earlier, earlier.current_result_id == its_facts.result_id)
        .where(earlier.team_id == Submission.team_id)
    )
    start = shares.where(earlier.number == Submission.number - STUCK_AFTER)
    start_share = start.correlate(Submission).scalar_subquery()
    better = shares.where(
        earlier.number.between(Submission.number - STUCK_AFTER + 1, Submission.number),
        its_facts.share > start_share,
    )
    query = _with_facts(assignment).where(
        (ResultFacts.failed != "") | (ResultFacts.compile_errors != ""),
        ResultFacts.share <= start_share,
        ~better.exists(),
    )
    return session.connection().scalars(query).all()


def not_started(assignment: Assignment) -> Select[User]:
    """Students who have submitted nothing, and aren't excused."""
    sent = (
        exists()
        .where(TeamMember.assignment_id == assignment.id, TeamMember.user_id == User.id)
        .where(Submission.team_id == TeamMember.team_id)
    )
    excused = select(Ruling.user_id).filter_by(assignment_id=assignment.id, kind=RulingKind.EXCUSE)
    return students_of(assignment.course_id).where(~sent, User.id.not_in(excused))


def tally(sets: Iterable[str | None]) -> Counter[int]:
    """In how many of these sets of labels each one is."""
    words = Counter(" ".join(filter(None, sets)).split())
    return Counter({int(word): count for word, count in words.items()})


def holds(listed: str | None, label_id: int) -> bool:
    return f" {label_id} " in f" {listed} "


def _with_facts(assignment: Assignment) -> Select[int]:
    own = aliased(Submission)
    newest = (
        select(own.id)
        .where(own.team_id == Team.id, own.current_result_id.is_not(None), ~own.no_credit)
        .order_by(own.number.desc())
        .limit(1)
    )
    ids = select(newest.scalar_subquery()).where(Team.id.in_(team_ids(assignment)))
    return (
        select(Submission.id)
        .outerjoin(ResultFacts, ResultFacts.result_id == Submission.current_result_id)
        .where(Submission.id.in_(ids))
    )
