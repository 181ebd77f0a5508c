"""Background work that stands still, or steps aside, whenever someone is waiting for a grade."""

import threading
import time
from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ..database import Database
from ..jobs import queue
from ..jobs.models import Job, Priority

POLL_SECONDS = 0.1

_WANTED = select(Job.slow, queue.WAITING).where(Job.priority < Priority.BULK).distinct()


class SteppedAside(Exception):
    """Someone's job needs this slot. The work is to be queued again."""


def add_background(session: Session, kind: str, subject_ids: Collection[int]) -> None:
    """Known to be slow, they never take a slot in which students are graded."""
    queue.add_bulk(session, kind, subject_ids)
    session.execute(update(Job).filter_by(kind=kind, slow=False).values(slow=True))


class Courtesy:
    """A rehearser's `pause`."""

    def __init__(self, database: Database, cancel: threading.Event) -> None:
        self._database, self._cancel = database, cancel
        self._clear_until = 0.0
        self._has_stepped_aside = False

    def __call__(self) -> None:
        while not self._has_stepped_aside:
            if time.monotonic() < self._clear_until or self._cancel.is_set():
                return
            with self._database.read() as session:
                jobs = session.execute(_WANTED).all()
            if any(is_slow and is_waiting for is_slow, is_waiting in jobs):
                self._has_stepped_aside = True
            elif all(is_slow for is_slow, _ in jobs):
                self._clear_until = time.monotonic() + POLL_SECONDS
            else:
                self._cancel.wait(POLL_SECONDS)
        raise SteppedAside

    def idle(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until and not self._cancel.wait(POLL_SECONDS):
            self()
