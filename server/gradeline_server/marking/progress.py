"""How far the grading by hand of submissions has got."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session, aliased

from ..database import fetch
from ..id_sets import among, listed
from ..submissions.models import Submission
from .models import Sheet

_Other = aliased(Sheet)
_OTHERS = (
    select(_Other.submission_id)
    .correlate(Submission, Sheet)
    .where(_Other.team_id == Submission.team_id, _Other.submission_id != Submission.id)
)
_IS_UNSEEN = or_(Sheet.caught_up_to.is_(None), _Other.changed_at > Sheet.caught_up_to)
FLAGS = (
    Sheet.finished_at.is_not(None),
    _OTHERS.where(_Other.changed_at.is_not(None), _IS_UNSEEN).exists(),
    or_(Sheet.changed_at.is_not(None), Sheet.caught_up_to.is_not(None)),
    Sheet.released_at.is_not(None),
)
"""Of a submission, and its sheet if it has one, in the order of `Progress`."""
FOLLOWS_RELEASE = _OTHERS.where(_Other.released_at.is_not(None)).exists()
_PROGRESS = (
    select(Submission.id, *FLAGS)
    .outerjoin_from(Submission, Sheet, Sheet.submission_id == Submission.id)
    .where(among(Submission.id, bindparam("ids")))
)


class Progress(NamedTuple):
    """The flags of a `ManualTotal`."""

    finished: bool
    stale: bool
    started: bool
    released: bool


def progress_of(session: Session, submission_ids: Collection[int]) -> dict[int, Progress]:
    """For a whole class, this is far quicker than `totals_of`."""
    shared = cache(Progress._make)
    return {
        row[0]: shared(row[1:]) for row in fetch(session, _PROGRESS, ids=listed(submission_ids))
    }
