"""Takes jobs from the queue and runs them, in one process that keeps its warm state."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Protocol

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ..database import Database
from ..errors import StorageError
from ..settings import Settings
from . import leases
from .heartbeats import Pulse
from .models import Job
from .queue import WAITING
from .slots import IS_FRESH, Attempt, Slots

log = logging.getLogger(__name__)

POLL_SECONDS = 1
BUSY_POLL_SECONDS = 0.1

Save = Callable[[Session], None]
"""Stores a job's outcome, in the transaction that ends the job."""


class Handler(Protocol):
    """Does one kind of job. Either method may be called again for the same job."""

    def run(self, job: Job, cancel: threading.Event) -> Save: ...

    def fail(self, job: Job, reason: str) -> Save: ...


class Worker:
    def __init__(
        self, database: Database, settings: Settings, name: str, handlers: Mapping[str, Handler]
    ) -> None:
        self._database = database
        self._name = name
        self._handlers = handlers
        self._lease = timedelta(seconds=settings.lease_seconds)
        self._slots = Slots(settings.slow_seconds)
        self._next_look_at = 0.0
        self._wake = threading.Event()
        self._has_room = threading.Event()
        self.stopping = threading.Event()
        self.pulse = Pulse(database, name, self._lease, self._slots)

    def run(self) -> None:
        """Works until `stop`, and then gives its unfinished jobs back."""
        self.pulse.start()
        if self._database.doorbell.redis_url:
            threading.Thread(target=self._listen, name="listener", daemon=True).start()
        try:
            while not self.stopping.is_set():
                self._wake.clear()
                try:
                    self._fill_slots()
                except StorageError as error:
                    log.warning("The queue is out of reach: %s", error.__cause__ or error)
                    self.stopping.wait(POLL_SECONDS)
                self._wake.wait(BUSY_POLL_SECONDS if self._slots.quick else POLL_SECONDS)
        finally:
            for attempt in self._slots.attempts:
                attempt.cancel.set()
        # If the database is away, the leases run out instead.
        with suppress(StorageError):
            self.pulse.stop()
            with self._database.write() as session:
                for attempt in self._slots.attempts:
                    leases.give_back(session, attempt.token)

    def stop(self) -> None:
        self.stopping.set()
        self._wake.set()

    def _fill_slots(self) -> None:
        slots = self._slots
        slots.clear_ended()
        if attempt := slots.overdue():
            self._set_aside(attempt, stop=False)
        if attempt := self._holding_up_fresh_job():
            self._set_aside(attempt, stop=slots.has_slow)
        if not slots.has_room_for_fresh:
            # Only a slow job could start. Looking for one means passing all the others.
            if time.monotonic() < self._next_look_at:
                return
            self._next_look_at = time.monotonic() + POLL_SECONDS
        while (wanted := slots.wanted()) is not None and not self.stopping.is_set():
            self._has_room.clear()
            wanted &= Job.kind.in_(self._handlers)
            with self._database.write() as session:
                job = leases.claim(session, self._name, self._lease, wanted)
            if job is None or job.token is None:
                break
            attempt = Attempt(job, job.token, job.slow)
            slots.attempts.append(attempt)
            threading.Thread(target=self._attempt, args=[attempt], name="job", daemon=True).start()
            if not slots.has_room_for_fresh:
                break
        if slots.has_room_for_fresh:
            self._has_room.set()

    def _holding_up_fresh_job(self) -> Attempt | None:
        if attempt := self._slots.in_the_way():
            with self._database.read() as session:
                if session.scalar(select(exists().where(WAITING, IS_FRESH))):
                    return attempt
        return None

    def _set_aside(self, attempt: Attempt, stop: bool) -> None:
        with self._database.write() as session:
            leases.mark_slow(session, attempt.token)
            if stop:
                leases.give_back(session, attempt.token)
        log.info("A job is slow", extra={"job": attempt.job.label, "stopped": stop})
        attempt.is_overdue, attempt.in_slow_slot = True, not self._slots.has_slow
        if stop:
            attempt.cancel.set()
            self._slots.clear_ended()

    def _attempt(self, attempt: Attempt) -> None:
        job, handler = attempt.job, self._handlers[attempt.job.kind]
        try:
            if job.deaths >= leases.MAX_DEATHS:
                reason = f"The worker died each of the {job.deaths} times that it tried this."
                self._finish(attempt, lambda: handler.fail(job, reason))
            else:
                self._finish(attempt, lambda: handler.run(job, attempt.cancel))
        except Exception as error:
            if not attempt.cancel.is_set():
                log.exception("A job failed", extra={"job": job.label})
                reason = f"{type(error).__name__}: {error}"
                self._finish(attempt, lambda: handler.fail(job, reason))
        finally:
            attempt.ended = True
            self._wake.set()

    def _finish(self, attempt: Attempt, work: Callable[[], Save]) -> None:
        """Outlasts a database that is away or full. A cancelled attempt stores nothing."""
        save = None
        while not attempt.cancel.is_set():
            try:
                if save is None:
                    save = work()
                    continue
                with self._database.write() as session:
                    if leases.finish(session, attempt.token):
                        save(session)
                return
            except StorageError as error:
                cause = error.__cause__ or error
                log.warning("A job waits for storage: %s", cause, extra={"job": attempt.job.label})
                time.sleep(POLL_SECONDS)

    def _listen(self) -> None:
        while self._has_room.wait() and not self.stopping.is_set():
            self._database.doorbell.listen(self._on_ring)

    def _on_ring(self) -> None:
        if self._has_room.is_set() and not self.stopping.is_set():
            self._has_room.clear()
            self._wake.set()
        else:
            self._database.doorbell.ring()
