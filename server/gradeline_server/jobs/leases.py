"""Who has which job: claiming one, keeping it, losing it and finishing it."""

import logging
import secrets
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.orm import Session

from ..database import database_time, ring_after_commit
from .models import Job
from .queue import ORDER, WAITING, end_turn

log = logging.getLogger(__name__)

MAX_DEATHS = 3

_FIRST_TWO = select(Job).where(WAITING).order_by(*ORDER).limit(2)
_HELD = select(Job).where(Job.token == bindparam("token"))


def claim(
    session: Session, worker_name: str, lease: timedelta, wanted: ColumnElement[bool]
) -> Job | None:
    """Starts an attempt at the first wanted job."""
    jobs = session.scalars(_FIRST_TWO.where(wanted)).all()
    if not jobs:
        return None
    if len(jobs) > 1:
        ring_after_commit(session)
    job = jobs[0]
    job.token = secrets.token_hex(16)
    job.worker_name = worker_name
    job.started_at = database_time(session)
    job.lease_until = job.started_at + lease
    return job


def renew(session: Session, tokens: Collection[str], lease: timedelta) -> set[str]:
    """Gives those of the tokens that are still valid."""
    if not tokens:
        return set()
    held = Job.token.in_(tokens)
    session.execute(update(Job).where(held).values(lease_until=database_time(session) + lease))
    return {token for token in session.scalars(select(Job.token).where(held)) if token}


def recover(session: Session, lost: ColumnElement[bool]) -> None:
    """Puts the jobs of dead workers back in their places."""
    for job in session.scalars(select(Job).where(~WAITING, lost)).all():
        job.deaths += 1
        facts = {"job": job.label, "lost_worker": job.worker_name, "deaths": job.deaths}
        log.warning("A job's worker was lost", extra=facts)
        _requeue(session, job)


def give_back(session: Session, token: str) -> None:
    if job := _held(session, token):
        _requeue(session, job)


def mark_slow(session: Session, token: str) -> None:
    if job := _held(session, token):
        job.slow = True
        end_turn(session, job)


def finish(session: Session, token: str) -> bool:
    """Deletes the job, if this attempt still has it. Only then may its outcome be stored."""
    if job := _held(session, token):
        end_turn(session, job)
        session.delete(job)
    return job is not None


def _held(session: Session, token: str) -> Job | None:
    return session.scalar(_HELD, {"token": token})


def _requeue(session: Session, job: Job) -> None:
    job.token = job.worker_name = job.started_at = job.lease_until = None
    ring_after_commit(session)
