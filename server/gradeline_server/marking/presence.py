"""Who has which submission open. Their pages poll, so nothing waits."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..submissions.models import Submission
from .models import Presence

LASTS = timedelta(seconds=30)
RENEWED_AFTER = timedelta(seconds=10)
"""So that most polls write nothing."""


def others(
    session: Session, assignment_id: int, user_id: int, now: datetime
) -> dict[int, list[str]]:
    """The names of the rest of the staff, by the submission that they have open."""
    query = select(Presence.submission_id, User.name).join(User, User.id == Presence.user_id)
    query = query.where(Presence.assignment_id == assignment_id, Presence.user_id != user_id)
    found: dict[int, list[str]] = {}
    for submission_id, name in session.execute(query.where(Presence.seen_at > now - LASTS)):
        found.setdefault(submission_id, []).append(name)
    return found


def is_known(session: Session, submission: Submission, user_id: int, now: datetime) -> bool:
    own = session.get(Presence, (submission.assignment_id, user_id, submission.id))
    return own is not None and own.seen_at > now - RENEWED_AFTER


def arrive(session: Session, submission: Submission, user_id: int, now: datetime) -> None:
    """It ends their presence at the submission that they had open before."""
    own = {"assignment_id": submission.assignment_id, "user_id": user_id}
    session.execute(delete(Presence).filter_by(**own))
    session.add(Presence(submission_id=submission.id, seen_at=now, **own))
