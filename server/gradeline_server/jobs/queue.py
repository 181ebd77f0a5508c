"""The order of the queue: joining it, one's place in it, and taking turns."""

from collections.abc import Iterable

from sqlalchemy import bindparam, func, insert, literal, select, tuple_
from sqlalchemy.orm import Session

from ..database import UtcDateTime, database_time, ring_after_commit
from .models import Job, Priority

ORDER = (Job.priority, Job.in_line_since, Job.id)
WAITING = Job.token.is_(None)

_OF_USER = select(Job).where(Job.user_id == bindparam("user_id")).order_by(*ORDER).limit(1)
_FRESH_OF_USER = _OF_USER.filter_by(priority=Priority.FRESH)
_NEXT_OF_USER = _OF_USER.filter_by(priority=Priority.BACKLOG, slow=False)


def add(session: Session, kind: str, subject_id: int, user_id: int) -> None:
    """Queues a job that someone is waiting for. People take turns, one job each."""
    now = database_time(session)
    has_turn = session.scalar(_FRESH_OF_USER, {"user_id": user_id}) is not None
    session.add(
        Job(
            kind=kind,
            subject_id=subject_id,
            user_id=user_id,
            priority=Priority.BACKLOG if has_turn else Priority.FRESH,
            queued_at=now,
            in_line_since=now,
        )
    )
    ring_after_commit(session)


def add_bulk(session: Session, kind: str, subject_ids: Iterable[int]) -> None:
    """Queues jobs behind all others, but for the subjects that are waiting already."""
    waiting = set(session.scalars(select(Job.subject_id).where(Job.kind == kind, WAITING)))
    now = database_time(session)
    shared = {"kind": kind, "priority": Priority.BULK, "queued_at": now, "in_line_since": now}
    if rows := [shared | {"subject_id": id} for id in subject_ids if id not in waiting]:
        session.execute(insert(Job), rows)
        ring_after_commit(session)


def place(session: Session, job: Job) -> int:
    """1 for the job that starts next."""
    own = tuple_(literal(job.priority), literal(job.in_line_since, UtcDateTime), literal(job.id))
    ahead = select(func.count()).where(WAITING, Job.slow == job.slow, tuple_(*ORDER) < own)
    return session.execute(ahead).scalar_one() + 1


def end_turn(session: Session, job: Job) -> None:
    """If this was its user's fresh job, their next one joins the back of the line."""
    if job.priority != Priority.FRESH:
        return
    if following := session.scalar(_NEXT_OF_USER, {"user_id": job.user_id}):
        following.priority = Priority.FRESH
        following.in_line_since = database_time(session)
    job.priority = Priority.BACKLOG
