"""Builds the demo's past a step at a time, only while nobody needs the grader."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..checks.services import CHECK
from ..database import Database, utc_now
from ..jobs.models import Job, Priority
from ..operations.models import SiteFlag

FLAG = "demo-term"
POLL_SECONDS = 0.05


class Progress(BaseModel):
    """It is saved with each step, so a demo that was stopped goes on where it was."""

    steps_done: int = 0
    is_finished: bool = False
    begun_at: datetime = Field(default_factory=utc_now)
    ids: dict[str, int] = {}
    """Of what the steps have made, by a name."""


def progress_of(session: Session) -> Progress:
    flag = session.get(SiteFlag, FLAG)
    return Progress.model_validate_json(flag.text) if flag else Progress()


class Pacer:
    def __init__(self, database: Database, quiet_seconds: float) -> None:
        self._database, self._quiet_seconds = database, quiet_seconds
        self._resume_at = time.monotonic() + quiet_seconds
        with database.read() as session:
            self.progress = progress_of(session)

    def run(self, steps: Sequence[Callable[[], None]]) -> None:
        """Each step calls `count_step` in its one write."""
        if self.progress.is_finished:
            return
        for step in steps[self.progress.steps_done :]:
            self._wait_for_quiet()
            step()
        self._wait_for_quiet()
        self.progress.is_finished = True
        with self._database.write() as session:
            self.count_step(session)

    @contextmanager
    def step(self) -> Iterator[Session]:
        with self._database.write() as session:
            yield session
            self.count_step(session)

    def count_step(self, session: Session) -> None:
        self.progress.steps_done += 1
        session.merge(SiteFlag(name=FLAG, text=self.progress.model_dump_json()))

    def _wait_for_quiet(self) -> None:
        """Until only checks are left in the queue, and nobody has waited for a job for a while."""
        while True:
            with self._database.read() as session:
                most_urgent = session.scalar(
                    select(func.min(Job.priority)).where(Job.kind != CHECK)
                )
            if most_urgent is None and time.monotonic() >= self._resume_at:
                return
            if most_urgent is not None and most_urgent < Priority.BULK:
                self._resume_at = time.monotonic() + self._quiet_seconds
            time.sleep(POLL_SECONDS)
