"""The order of the queue: joining it, one's place in it, and taking turns."""

from collections.abc import Iterable

from sqlalchemy import bindparam, case, func, insert, select, tuple_
from sqlalchemy.orm import Session

from ..database import database_time, ring_after_commit
from .models import Job, Priority

ORDER = (Job.priority, Job.in_line_since, Job.id)
WAITING = Job.token.is_(None)

_AHEAD = Job.__table__.alias().c
_PLACE = select(func.count() + 1).where(
    _AHEAD.token.is_(None),
    _AHEAD.slow == Job.slow,
    tuple_(*(_AHEAD[each.key] for each in ORDER)) < tuple_(*ORDER),
)
PLACE = case((WAITING, _PLACE.correlate(Job).scalar_subquery())).label("place")
"""A column of a job: 1 if it starts next, and null while it runs."""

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
    """1 for the job that starts next, and 0 for one that has started."""
    return session.scalar(select(PLACE).where(Job.id == job.id)) or 0


def end_turn(session: Session, job: Job) -> None:
    """If this was its user's fresh job, their next one joins the back of the line."""
    if job.priority != Priority.FRESH:
        return
    if following := session.scalar(_NEXT_OF_USER, {"user_id": job.user_id}):
        following.priority = Priority.FRESH
        following.in_line_since = database_time(session)
    job.priority = Priority.BACKLOG
