"""How one worker shares itself, so that long jobs never hold it.

It has a main slot; passing slots, for fresh jobs while the others are taking their time; and a
slow slot. A job that takes too long moves to the slow slot. If that is taken, it stays until a
fresh job needs its room, and then goes back to the queue to wait for one.
"""

import statistics
import threading
import time
from collections import deque
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, false, or_, true

from .leases import MAX_DEATHS
from .models import Job, Priority

QUICK_SLOTS = 3
MIN_PASSING_SECONDS = 0.25
MAX_PASSING_SECONDS = 1
PASSING_IN_USUAL_JOBS = 1.5
MIN_PATIENCE_SECONDS = 2
PATIENCE_IN_USUAL_JOBS = 5

IS_FRESH = and_(~Job.slow, Job.priority == Priority.FRESH)


@dataclass
class Attempt:
    job: Job
    token: str
    in_slow_slot: bool
    is_overdue: bool = False
    started: float = field(default_factory=time.monotonic)
    cancel: threading.Event = field(default_factory=threading.Event)
    ended: bool = False

    @property
    def age_seconds(self) -> float:
        return time.monotonic() - self.started


class Slots:
    """Only the worker's main thread changes them."""

    def __init__(self, slow_seconds: float) -> None:
        self.attempts: list[Attempt] = []
        self._slow_seconds = slow_seconds
        self._recent_seconds: deque[float] = deque(maxlen=15)

    @property
    def quick(self) -> list[Attempt]:
        """The attempts in the main and passing slots, oldest first."""
        return [attempt for attempt in self.attempts if not attempt.in_slow_slot]

    @property
    def has_slow(self) -> bool:
        return any(attempt.in_slow_slot for attempt in self.attempts)

    @property
    def has_room_for_fresh(self) -> bool:
        quick = self.quick
        return len(quick) < QUICK_SLOTS and all(map(self._may_be_passed, quick))

    def clear_ended(self) -> None:
        for attempt in list(self.attempts):
            if attempt.ended:
                self._recent_seconds.append(attempt.age_seconds)
            if attempt.ended or attempt.cancel.is_set():
                self.attempts.remove(attempt)

    def wanted(self) -> ColumnElement[bool] | None:
        """The jobs for which there is room, if there is any."""
        rooms: list[ColumnElement[bool]] = [] if self.has_slow else [Job.slow == true()]
        if self.has_room_for_fresh:
            rooms.append(~Job.slow if all(one.is_overdue for one in self.quick) else IS_FRESH)
        return and_(or_(false(), *rooms), self._safe_company()) if rooms else None

    def overdue(self) -> Attempt | None:
        """An attempt that has just turned slow, or for which the slow slot has come free."""
        slow = (one for one in self.quick if one.age_seconds >= self._slow_seconds)
        return next((one for one in slow if not (one.is_overdue and self.has_slow)), None)

    def in_the_way(self) -> Attempt | None:
        """An attempt that should make room if a fresh job waits: it is far slower than usual."""
        patience_seconds = max(MIN_PATIENCE_SECONDS, PATIENCE_IN_USUAL_JOBS * self._usual_seconds)
        patience_seconds = min(patience_seconds, self._slow_seconds)
        quick = self.quick
        is_stuck = len(quick) >= QUICK_SLOTS and self._may_be_passed(quick[-1])
        return quick[0] if is_stuck and quick[0].age_seconds >= patience_seconds else None

    @property
    def _usual_seconds(self) -> float:
        return statistics.median_low(self._recent_seconds or [MAX_PASSING_SECONDS])

    def _may_be_passed(self, attempt: Attempt) -> bool:
        """So a job that loops holds the line for about as long as a usual one."""
        seconds = max(MIN_PASSING_SECONDS, PASSING_IN_USUAL_JOBS * self._usual_seconds)
        return attempt.age_seconds >= min(seconds, MAX_PASSING_SECONDS)

    def _safe_company(self) -> ColumnElement[bool]:
        """A job's last chance is never spent beside another that may be the real killer."""
        deaths = max((attempt.job.deaths for attempt in self.attempts), default=0)
        if deaths == 0:
            return true()
        return Job.deaths < (1 if deaths >= MAX_DEATHS - 1 else MAX_DEATHS - 1)
