"""Background work that stands still, or steps aside, whenever someone is waiting for a grade."""

import threading
import time
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from ..database import Database, utc_now
from ..jobs import queue
from ..jobs.models import Job, Priority
from ..submissions.models import StoredResult

POLL_SECONDS = 0.1
LONGEST_WAIT_FOR_QUIET_SECONDS = 30

_WANTED = select(Job.slow, queue.WAITING).where(Job.priority < Priority.BULK).distinct()


class SteppedAside(Exception):
    """Someone's job needs this slot. The work is to be queued again."""


def add_background(session: Session, kind: str, subject_ids: Collection[int]) -> None:
    """Known to be slow, they never take a slot in which students are graded."""
    queue.add_bulk(session, kind, subject_ids)
    session.execute(update(Job).filter_by(kind=kind, slow=False).values(slow=True))


class Courtesy:
    """A rehearser's `pause`."""

    def __init__(
        self, database: Database, cancel: threading.Event, quiet: timedelta = timedelta(0)
    ) -> None:
        """It also waits for `quiet` since the last grade, as one upload tends to follow another."""
        self._database, self._cancel, self._quiet = database, cancel, quiet
        self._clear_until = 0.0
        self._has_stepped_aside = False

    def __call__(self) -> None:
        patient_until = time.monotonic() + LONGEST_WAIT_FOR_QUIET_SECONDS
        while not self._has_stepped_aside:
            if time.monotonic() < self._clear_until or self._cancel.is_set():
                return
            with self._database.read() as session:
                jobs = session.execute(_WANTED).all()
                is_quiet = time.monotonic() > patient_until or self._is_quiet(session)
            if any(is_slow and is_waiting for is_slow, is_waiting in jobs):
                self._has_stepped_aside = True
            elif is_quiet and all(is_slow for is_slow, _ in jobs):
                self._clear_until = time.monotonic() + POLL_SECONDS
            else:
                self._cancel.wait(POLL_SECONDS)
        raise SteppedAside

    def _is_quiet(self, session: Session) -> bool:
        latest = self._quiet and session.scalar(select(func.max(StoredResult.finished_at)))
        return not isinstance(latest, datetime) or latest + self._quiet < utc_now()

    def idle(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until and not self._cancel.wait(POLL_SECONDS):
            self()
