"""Brings marks from a team's other submissions to the one that now counts.

The other sheets are left as they are, so nothing is lost if one of them counts again.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.services import log
from ..database import storable
from ..refusal import Refusal
from ..submissions.models import Submission
from .following import Follower
from .marks import Place, place_of
from .models import Mark, Sheet
from .sheets import count_waivers, sheet_for
from .totals import unseen_sheets
from .work import Work

CONTENT = ("kind", "text", "replacement", "points", "item_id", "category_id", "finding")
AUTHORSHIP = ("author_id", "changed_at")


@dataclass(frozen=True)
class Arrival:
    mark_id: int
    from_number: int
    place: Place | None
    """None if its code changed."""
    old_code: str


@dataclass(frozen=True)
class Plan:
    up_to: datetime
    arrivals: list[Arrival]


def plan_for(session: Session, submission: Submission) -> Plan | None:
    """Compares the files, so it belongs before the write. None if there is nothing to bring."""
    blank = Sheet(submission_id=submission.id, team_id=submission.team_id)
    sheets = session.scalars(unseen_sheets(session.get(Sheet, submission.id) or blank)).all()
    if not sheets:
        return None
    others = select(Mark).where(Mark.submission_id.in_([it.submission_id for it in sheets]))
    marks = _newest(session.scalars(others))
    files = blobs.get_files(session, submission.files_digest)
    arrivals = []
    for source_id in sorted({mark.submission_id for mark in marks}):
        source = session.get_one(Submission, source_id)
        follower = Follower(blobs.get_files(session, source.files_digest), files)
        for mark in (each for each in marks if each.submission_id == source_id):
            if mark.set_aside:
                number = mark.carried_from or source.number
                arrivals.append(Arrival(mark.id, number, None, mark.old_code))
            else:
                place = place_of(mark)
                quote = storable(follower.quote(place))
                arrivals.append(Arrival(mark.id, source.number, follower.follow(place), quote))
    return Plan(max(it.changed_at for it in sheets if it.changed_at), arrivals)


def carry(session: Session, work: Work, plan: Plan, *, actor_id: int) -> None:
    """A finished sheet is reopened, and so hidden from the student until it is released again."""
    sheet = sheet_for(session, work.submission)
    if sheet.caught_up_to and sheet.caught_up_to >= plan.up_to:
        return
    own = session.scalars(select(Mark).filter_by(submission_id=sheet.submission_id))
    twins = {_origin(mark): mark for mark in own}
    for arrival in plan.arrivals:
        source = session.get_one(Mark, arrival.mark_id)
        twin = twins.get(_origin(source))
        if twin and twin.changed_at >= source.changed_at:
            continue
        if source.deleted:
            if twin and not twin.deleted:  # It may have gone only because the other code is better.
                twin.set_aside, twin.carried_from = True, arrival.from_number
                twin.revision, twin.changed_at = twin.revision + 1, source.changed_at
            continue
        mark = twin or Mark(
            submission_id=sheet.submission_id,
            assignment_id=sheet.assignment_id,
            origin_id=_origin(source),
            revision=0,
        )
        for name in (*CONTENT, *AUTHORSHIP):
            setattr(mark, name, getattr(source, name))
        (arrival.place or place_of(source)).give_to(mark)
        mark.set_aside, mark.deleted = arrival.place is None, False
        mark.old_code = arrival.old_code if mark.set_aside else ""
        mark.carried_from, mark.revision = arrival.from_number, mark.revision + 1
        session.add(mark)
    if sheet.released_at:
        change = (
            f"took back the released marks of submission {sheet.submission_id}, for another look"
        )
        log(session, work.assignment, "grade", change, actor_id)
    sheet.finished_at = sheet.finisher_id = sheet.released_at = None
    sheet.caught_up_to, sheet.revision = plan.up_to, sheet.revision + 1
    count_waivers(session, work, sheet)


def stand_by(session: Session, work: Work, *, actor_id: int) -> None:
    """Keeps a finished sheet as it is, whatever the team's other sheets say."""
    sheet = sheet_for(session, work.submission)
    if not sheet.finished_at:
        raise Refusal("This submission is not finished, so bring the marks over and look at them.")
    for other in session.scalars(unseen_sheets(sheet)).all():
        sheet.caught_up_to = other.changed_at
        change = f"kept the marks of submission {sheet.submission_id} over {other.submission_id}'s"
        log(session, work.assignment, "grade", change, actor_id)


def _origin(mark: Mark) -> int:
    return mark.origin_id or mark.id


def _newest(marks: Iterable[Mark]) -> list[Mark]:
    """Of a mark and its copies, the one that a person changed last."""
    ordered = sorted(marks, key=lambda mark: (mark.changed_at, not mark.set_aside, mark.id))
    return sorted({_origin(mark): mark for mark in ordered}.values(), key=_origin)
