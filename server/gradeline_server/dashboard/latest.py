"""Where a class stands now: each team's latest graded submission, and who is behind."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor
from typing import NamedTuple

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session, aliased

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..grades.models import Ruling, RulingKind
from ..grades.students import students_of
from ..id_sets import among
from ..submissions.models import Submission, Team, TeamMember
from ..web.access import visit
from .models import ResultFacts

BANDS = 10
STUCK_AFTER = 3
"""Submissions in a row that did no better than the one before them."""

_OTHER = aliased(Submission)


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
    newest = (
        select(_OTHER.id)
        .where(_OTHER.team_id == Team.id, _OTHER.current_result_id.is_not(None), ~_OTHER.no_credit)
        .order_by(_OTHER.number.desc())
        .limit(1)
    )
    # Read apart: as one query, PostgreSQL would scan every submission on the site.
    of_teams = select(newest.scalar_subquery()).where(Team.id.in_(team_ids(assignment)))
    ids = list(filter(None, session.connection().scalars(of_teams).all()))
    query = (
        select(Submission.id, *(getattr(ResultFacts, name) for name in Latest._fields[1:]))
        .outerjoin(ResultFacts, ResultFacts.result_id == Submission.current_result_id)
        .where(among(Submission.id, ids))
    )
    return list(map(Latest._make, session.connection().execute(query).all()))


def stuck_ids(session: Session, latest: Iterable[Latest]) -> Sequence[int]:
    """Those that still fail a test or don't compile, after tries that didn't help."""
    failing = [each.submission_id for each in latest if each.failed or each.compile_errors]
    shares = (
        select(ResultFacts.share)
        .join(_OTHER, _OTHER.current_result_id == ResultFacts.result_id)
        .where(_OTHER.team_id == Submission.team_id)
    )
    start = Submission.number - STUCK_AFTER
    before = shares.where(_OTHER.number == start)
    tries = shares.where(_OTHER.number > start, _OTHER.number <= Submission.number)
    best = tries.with_only_columns(func.max(ResultFacts.share), maintain_column_froms=True)
    query = select(Submission.id).where(
        among(Submission.id, failing), best.scalar_subquery() <= before.scalar_subquery()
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
