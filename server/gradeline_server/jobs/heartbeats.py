"""A worker's sign of life, which also keeps its leases and recovers those of the dead."""

import logging
import os
import socket
import threading
from datetime import timedelta
from importlib.metadata import version

from sqlalchemy import delete

from ..database import Database, database_time, utc_now
from ..errors import StorageError
from . import leases
from .models import Heartbeat, Job
from .slots import Slots

log = logging.getLogger(__name__)

BEATS_PER_LEASE = 5
LOST_WORKERS_SHOWN_FOR = timedelta(hours=1)


class Pulse:
    def __init__(self, database: Database, name: str, lease: timedelta, slots: Slots) -> None:
        self._database = database
        self._name = name
        self._lease = lease
        self._slots = slots
        self._facts = {
            "worker_name": name,
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "version": version("gradeline"),
            "started_at": utc_now(),
        }
        self._failures: dict[int, str | None] = {}
        self._due = threading.Event()
        self._is_stopped = False
        self._thread = threading.Thread(target=self._keep_beating, name="pulse", daemon=True)

    def start(self) -> None:
        """A restarted worker keeps its name, so what it had before needn't wait for its lease."""
        with self._database.write() as session:
            leases.recover(session, Job.worker_name == self._name)
        self._thread.start()

    def report_prepared(self, failures: dict[int, str | None]) -> None:
        """Why each version could not be prepared, or None for one that is ready."""
        self._failures = failures
        self._due.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._due.set()
        self._thread.join()
        with self._database.write() as session:
            session.execute(delete(Heartbeat).filter_by(worker_name=self._name))

    def _keep_beating(self) -> None:
        while not self._is_stopped:
            try:
                self._beat()
            except StorageError as error:
                log.warning("No heartbeat was stored: %s", error.__cause__ or error)
            except Exception:
                log.exception("No heartbeat was stored")
            self._due.wait(self._lease.total_seconds() / BEATS_PER_LEASE)
            self._due.clear()

    def _beat(self) -> None:
        attempts = list(self._slots.attempts)
        with self._database.write() as session:
            held = leases.renew(session, [attempt.token for attempt in attempts], self._lease)
            now = database_time(session)
            leases.recover(session, Job.lease_until < now)
            session.execute(
                delete(Heartbeat).where(Heartbeat.seen_at < now - LOST_WORKERS_SHOWN_FOR)
            )
            session.merge(
                Heartbeat(
                    **self._facts,
                    seen_at=now,
                    alive_until=now + self._lease,
                    prepared_version_ids=[id for id, why in self._failures.items() if not why],
                    unprepared={str(id): why for id, why in self._failures.items() if why},
                )
            )
        for attempt in attempts:
            if attempt.token not in held:
                attempt.cancel.set()
