"""The state of the workers and the queue, for whoever operates the server."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..database import database_time
from ..submissions.models import StoredResult, Submission
from .models import Heartbeat, Job, Priority
from .queue import WAITING

SAMPLED_RESULTS = 1000
SEARCHED_RESULTS = 10_000
"""For that sample. A regrade may have left far more, of which none is a first grading."""

_OTHER = StoredResult.__table__.alias()
_SIBLINGS = select(_OTHER.c.id).where(_OTHER.c.submission_id == StoredResult.submission_id)

_OWNER = Submission.__table__.alias()
_FOLLOWERS = _SIBLINGS.join(_OWNER, _OWNER.c.id == _OTHER.c.submission_id).where(
    _OTHER.c.id > StoredResult.id,
    (_OTHER.c.status == "grader_error") | (_OTHER.c.id == _OWNER.c.current_result_id),
)

UNRESOLVED_GRADER_ERRORS = select(StoredResult).where(
    StoredResult.status == "grader_error", ~_FOLLOWERS.exists()
)
"""Those that no later grading of their submission has followed. A regrade's preview is none."""


@dataclass(frozen=True)
class WorkerState:
    name: str
    host: str
    pid: int
    version: str
    started_at: datetime
    seen_at: datetime
    is_alive: bool
    running_jobs: int


@dataclass(frozen=True)
class Spread:
    median_seconds: float
    p95_seconds: float


@dataclass(frozen=True)
class QueueStatistics:
    waiting: dict[Priority, int]
    running: int
    longest_wait_seconds: float
    """Of the jobs that people are waiting for now."""
    finished: int
    """Within the period, as are the fields below."""
    grader_errors: int
    wait: Spread | None
    """Until a submission's first grading started. None if there was none."""
    run: Spread | None


def workers(session: Session) -> list[WorkerState]:
    """Those alive, and those lost within the last hour. One that was stopped is left out."""
    now = database_time(session)
    by_worker = select(Job.worker_name, func.count()).where(~WAITING).group_by(Job.worker_name)
    running = dict(session.execute(by_worker).all())
    return [
        WorkerState(
            name=beat.worker_name,
            host=beat.host,
            pid=beat.pid,
            version=beat.version,
            started_at=beat.started_at,
            seen_at=beat.seen_at,
            is_alive=beat.alive_until > now,
            running_jobs=running.get(beat.worker_name, 0),
        )
        for beat in session.scalars(select(Heartbeat).order_by(Heartbeat.worker_name))
    ]


def prepared_workers(session: Session, version_ids: Collection[int]) -> tuple[int, int]:
    """How many live workers have prepared all of these versions, and how many are alive."""
    alive = Heartbeat.alive_until > database_time(session)
    lists = session.scalars(select(Heartbeat.prepared_version_ids).where(alive)).all()
    return sum(set(version_ids) <= set(prepared) for prepared in lists), len(lists)


def preparation_failures(session: Session) -> dict[int, str]:
    """Why a live worker could not prepare a version, by the version's id."""
    alive = Heartbeat.alive_until > database_time(session)
    reports = session.scalars(select(Heartbeat.unprepared).where(alive))
    return {int(id): why for report in reports for id, why in report.items()}


def queue_statistics(session: Session, period: timedelta = timedelta(hours=1)) -> QueueStatistics:
    now = database_time(session)
    waiting = dict.fromkeys(Priority, 0)
    by_priority = select(Job.priority, func.count()).where(WAITING).group_by(Job.priority)
    waiting |= {Priority(priority): count for priority, count in session.execute(by_priority)}
    oldest = session.scalar(
        select(func.min(Job.queued_at)).where(WAITING, Job.priority < Priority.BULK)
    )
    recent = StoredResult.finished_at > now - period
    finished = select(func.count()).where(recent)
    errors = select(StoredResult.finished_at).filter_by(status="grader_error").subquery()
    grader_errors = select(func.count().filter(errors.c.finished_at > now - period))
    searched = select(StoredResult.id).where(recent).order_by(StoredResult.finished_at.desc())
    sample = session.execute(
        select(StoredResult.queued_at, StoredResult.started_at, StoredResult.finished_at)
        .where(
            StoredResult.id.in_(searched.limit(SEARCHED_RESULTS).correlate(None)),
            ~_SIBLINGS.where(_OTHER.c.id < StoredResult.id).exists(),
        )
        .order_by(StoredResult.finished_at.desc())
        .limit(SAMPLED_RESULTS)
    ).all()
    return QueueStatistics(
        waiting=waiting,
        running=session.execute(select(func.count()).where(~WAITING)).scalar_one(),
        longest_wait_seconds=(now - (oldest or now)).total_seconds(),
        finished=session.execute(finished).scalar_one(),
        grader_errors=session.execute(grader_errors).scalar_one(),
        wait=_spread([started - queued for queued, started, _ in sample]),
        run=_spread([ended - started for _, started, ended in sample]),
    )


def _spread(durations: list[timedelta]) -> Spread | None:
    seconds = sorted(duration.total_seconds() for duration in durations)
    if not seconds:
        return None
    return Spread(*(seconds[math.ceil(share * len(seconds)) - 1] for share in (0.5, 0.95)))
