"""Moves and copies submissions between teams. None is ever deleted."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ..dashboard.models import ResultFacts
from ..jobs import queue
from ..marking.models import Mark, Sheet
from ..rows import copy_of
from ..submissions.models import Submission
from ..submissions.services import GRADE
from .models import SoloSubmission


def gather(
    session: Session, team_id: int, moved: Sequence[Submission], copied: Sequence[Submission]
) -> None:
    """Adds these to the team's submissions, each under a number that `renumber` must replace.

    One that the team has already, from an earlier split, would cost a second attempt. So it stays
    where it is.
    """
    own = session.scalars(select(Submission).filter_by(team_id=team_id))
    present = set(map(_identity, own))
    for submission, is_copied in [*((it, False) for it in moved), *((it, True) for it in copied)]:
        if _identity(submission) in present:
            continue
        present.add(_identity(submission))
        if is_copied:
            _copy(session, submission, team_id)
        else:
            submission.team_id, submission.number = team_id, -submission.id
            sheet = update(Sheet).filter_by(submission_id=submission.id)
            session.execute(sheet.values(team_id=team_id))


def renumber(session: Session, team_id: int) -> None:
    """From 1, in the order of time."""
    own = select(Submission).filter_by(team_id=team_id)
    submissions = session.scalars(own.order_by(Submission.submitted_at, Submission.id)).all()
    # Numbers are unique at every moment, so they pass through ones that nobody has.
    for submission in submissions:
        submission.number = -submission.id
    session.flush()
    for number, submission in enumerate(submissions, 1):
        submission.number = number


def _identity(submission: Submission) -> tuple[object, ...]:
    return submission.submitter_id, submission.submitted_at, submission.files_digest


def _copy(session: Session, original: Submission, team_id: int) -> None:
    """With its result and its marks, so that it gives the same grade."""
    copy = copy_of(original, team_id=team_id, number=0, current_result_id=None)
    session.add(copy)
    session.flush()
    copy.number = -copy.id
    if original.current_result:
        result = copy_of(original.current_result, submission_id=copy.id)
        session.add(result)
        session.flush()
        copy.current_result_id = result.id
        if facts := session.get(ResultFacts, original.current_result_id):
            session.add(copy_of(facts, result_id=result.id))
    else:
        queue.add(session, GRADE, copy.id, copy.submitter_id)
    if solo := session.get(SoloSubmission, original.id):
        session.add(copy_of(solo, submission_id=copy.id))
    if sheet := session.get(Sheet, original.id):
        is_fresh = sheet.waived_result_id == original.current_result_id
        waived_id = copy.current_result_id if is_fresh else sheet.waived_result_id
        session.add(
            copy_of(sheet, submission_id=copy.id, team_id=team_id, waived_result_id=waived_id)
        )
        session.flush()
        for mark in session.scalars(select(Mark).filter_by(submission_id=original.id)).all():
            session.add(copy_of(mark, submission_id=copy.id, origin_id=mark.origin_id or mark.id))
    session.flush()
