"""The order of the queue: joining it, one's place in it, and taking turns."""

from collections.abc import Iterable

from sqlalchemy import exists, func, insert, literal, select, tuple_
from sqlalchemy.orm import Session

from ..database import UtcDateTime, database_time, ring_after_commit
from .models import Job, Priority

ORDER = (Job.priority, Job.in_line_since, Job.id)
WAITING = Job.token.is_(None)


def add(session: Session, kind: str, subject_id: int, user_id: int) -> None:
    """Queues a job that someone is waiting for. People take turns, one job each."""
    now = database_time(session)
    session.add(
        Job(
            kind=kind,
            subject_id=subject_id,
            user_id=user_id,
            priority=Priority.BACKLOG if _has_fresh_job(session, user_id) else Priority.FRESH,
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
    backlog = select(Job).filter_by(user_id=job.user_id, priority=Priority.BACKLOG, slow=False)
    if following := session.scalar(backlog.order_by(*ORDER).limit(1)):
        following.priority = Priority.FRESH
        following.in_line_since = database_time(session)
    job.priority = Priority.BACKLOG


def _has_fresh_job(session: Session, user_id: int) -> bool:
    fresh = exists().where(Job.user_id == user_id, Job.priority == Priority.FRESH)
    return bool(session.scalar(select(fresh)))
