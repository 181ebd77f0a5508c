"""Queues practice runs and model runs, within their limits, and deletes old ones."""

import math
from datetime import datetime, timedelta
from typing import TypeVar

from gradeline_feedback import Report, report_for
from gradeline_sdk import Files, Result
from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..database import Database
from ..deadlines.readers import own_reader
from ..jobs import queue
from ..refusal import Refusal
from ..web.transfers import zipped
from .models import ModelRun, PracticeRun

PRACTICE, MODEL_RUN = "practice", "model-run"
KEPT_FOR = timedelta(days=30)
KEPT_PRACTICE_RUNS = 10
MODEL_RUNS_PER_HOUR = 30
HOUR = timedelta(hours=1)
MAX_UNFINISHED = 2
MAX_PRUNED_AT_ONCE = 50

Run = TypeVar("Run", PracticeRun, ModelRun)


def runs_of(assignment_id: int, user_id: int) -> Select[PracticeRun]:
    return _newest_first(PracticeRun, assignment_id, user_id)


def model_runs_of(assignment_id: int, user_id: int) -> Select[ModelRun]:
    return _newest_first(ModelRun, assignment_id, user_id)


def start_practice(
    database: Database, assignment_id: int, user_id: int, files: Files, now: datetime
) -> PracticeRun:
    run = PracticeRun(
        assignment_id=assignment_id, user_id=user_id, created_at=now, zipped_files=zipped(files)
    )
    with database.write() as session:
        _queue(session, run, PRACTICE, KEPT_PRACTICE_RUNS)
    return run


def start_model_run(
    database: Database, assignment_id: int, user_id: int, input: str, arguments: str, now: datetime
) -> ModelRun:
    times = model_runs_of(assignment_id, user_id).with_only_columns(ModelRun.created_at)
    run = ModelRun(
        assignment_id=assignment_id,
        user_id=user_id,
        created_at=now,
        input=input,
        arguments=arguments,
    )
    with database.write() as session:
        oldest = session.scalar(times.offset(MODEL_RUNS_PER_HOUR - 1).limit(1))
        if oldest and oldest + HOUR > now:
            minutes = math.ceil((oldest + HOUR - now).total_seconds() / 60)
            raise Refusal(
                f"You can run the model solution {MODEL_RUNS_PER_HOUR} times in an hour. "
                f"Try again in {minutes} minute{'s' * (minutes > 1)}."
            )
        _queue(session, run, MODEL_RUN, MODEL_RUNS_PER_HOUR)
    return run


def report_of(session: Session, run: PracticeRun) -> Report | None:
    """For the caller. It has no total, as a part of the chain would give a misleading one."""
    result_json = session.scalar(select(PracticeRun.result_json).filter_by(id=run.id))
    if result_json is None:
        return None
    reader = own_reader(session.get_one(Assignment, run.assignment_id))
    report = report_for(Result.model_validate_json(result_json), reader)
    return report.model_copy(update={"score": None, "practice": True})


def _newest_first(kind: type[Run], assignment_id: int, user_id: int) -> Select[Run]:
    own = select(kind).filter_by(assignment_id=assignment_id, user_id=user_id)
    return own.order_by(kind.id.desc())


def _queue(session: Session, run: Run, job_kind: str, kept: int) -> None:
    kind = type(run)
    unfinished = select(func.count()).where(kind.user_id == run.user_id, ~kind.finished)
    if session.execute(unfinished).scalar_one() >= MAX_UNFINISHED:
        raise Refusal(
            "Your earlier runs are still in the queue. Try again when they have finished."
        )
    session.add(run)
    session.flush()
    queue.add(session, job_kind, run.id, run.user_id)
    surplus = _newest_first(kind, run.assignment_id, run.user_id).with_only_columns(kind.id)
    old = select(kind.id).where(kind.created_at < run.created_at - KEPT_FOR)
    for ids in (surplus.offset(kept), old.limit(MAX_PRUNED_AT_ONCE)):
        session.execute(delete(kind).where(kind.id.in_(ids)))
