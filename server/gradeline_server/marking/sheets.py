"""A sheet as a whole: starting it, noting changes to it, and finishing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gradeline_feedback import format_points, plural
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..assignments.services import log
from ..database import utc_now
from ..refusal import Refusal
from ..submissions.models import Submission
from .models import Kind, Mark, Sheet
from .totals import totals_of, unseen_sheets
from .waivers import points_back
from .work import Work


def marks_of(session: Session, submission_id: int) -> Sequence[Mark]:
    own = select(Mark).where(Mark.submission_id == submission_id, ~Mark.deleted)
    return session.scalars(own.order_by(Mark.id)).all()


def sheet_for(session: Session, submission: Submission) -> Sheet:
    """Inside a write. A sheet that is only made says nothing about the grade."""
    if sheet := session.get(Sheet, submission.id):
        return sheet
    sheet = Sheet(
        submission_id=submission.id,
        assignment_id=submission.assignment_id,
        team_id=submission.team_id,
    )
    session.add(sheet)
    session.flush()
    return sheet


@contextmanager
def changing(session: Session, work: Work, *, actor_id: int) -> Iterator[Sheet]:
    """Every change that a person makes to marks goes inside this.

    A released sheet stays released: the student sees the change at once, and it is logged.
    """
    sheet = sheet_for(session, work.submission)
    before = _worth(session, sheet) if sheet.released_at else None
    yield sheet
    sheet.changed_at, sheet.revision = utc_now(), sheet.revision + 1
    count_waivers(session, work, sheet)
    if before is not None:
        change = f"changed the released marks of submission {sheet.submission_id}"
        if (after := _worth(session, sheet)) != before:
            change += f", from {format_points(before)} to {format_points(after)} points"
        log(session, work.assignment, "grade", change, actor_id)


def count_waivers(session: Session, work: Work, sheet: Sheet) -> None:
    waivers = [it for it in marks_of(session, sheet.submission_id) if it.kind == Kind.WAIVER]
    sheet.waived_result_id = work.submission.current_result_id if waivers else None
    sheet.waived_points = points_back(work.result, waivers)
    session.flush()


def finish(session: Session, work: Work, seen_revision: int, *, actor_id: int) -> None:
    """Gives the manual points. Nobody signs off marks that they haven't seen."""
    sheet = sheet_for(session, work.submission)
    if sheet.revision != seen_revision:
        raise Refusal("Someone has just changed these marks. Look at them, and finish again.")
    if session.scalar(unseen_sheets(sheet).limit(1)):
        raise Refusal("Another of this student's submissions has marks. Bring them over first.")
    if waiting := sum(mark.set_aside for mark in marks_of(session, sheet.submission_id)):
        raise Refusal(f"First keep or drop the {plural(waiting, 'comment')} set aside.")
    if not sheet.finished_at:
        sheet.finished_at, sheet.finisher_id = utc_now(), actor_id
        sheet.changed_at = sheet.changed_at or sheet.finished_at
        count_waivers(session, work, sheet)


def reopen(session: Session, submission: Submission) -> None:
    sheet = sheet_for(session, submission)
    if sheet.released_at:
        raise Refusal("This grade is released. You can still change its marks.")
    sheet.finished_at = sheet.finisher_id = None


def set_seen(session: Session, work: Work, path: str, seen: bool) -> None:
    if path not in work.paths:
        raise Refusal("This submission has no such file.")
    sheet = sheet_for(session, work.submission)
    others = {*sheet.seen_files} - {path}
    sheet.seen_files = sorted(others | {path} if seen else others)


def _worth(session: Session, sheet: Sheet) -> float:
    total = totals_of(session, [sheet.submission_id])[sheet.submission_id]
    return total.points + total.waived
