"""What an exam allows one student at one moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta

GRACE = timedelta(seconds=30)
"""For work that was sent as the time ran out, and is still on its way."""


@dataclass(frozen=True)
class Sitting:
    """The default is that of an assignment that is no exam, or no longer one."""

    now: datetime
    address_ranges: tuple[str, ...] = ()
    editor_only: bool = False
    no_paste: bool = False
    allowed: timedelta | None = None
    """The time limit, with this student's extra time."""
    started_at: datetime | None = None
    closes_at: datetime | None = None

    @property
    def awaits_start(self) -> bool:
        return self.allowed is not None and self.started_at is None

    @property
    def ends_at(self) -> datetime | None:
        """None unless a time limit has begun. The assignment's close cuts it short."""
        if self.allowed is None or self.started_at is None:
            return None
        end = self.started_at + self.allowed
        return min(end, self.closes_at or end)

    @property
    def seconds_left(self) -> float | None:
        return None if self.ends_at is None else max(0, (self.ends_at - self.now).total_seconds())

    @property
    def takes_work(self) -> bool:
        """Whether the time limit lets a submission or a change to a draft in."""
        return not self.awaits_start and (self.ends_at is None or self.now <= self.ends_at + GRACE)

    @property
    def sent_at(self) -> datetime:
        """The time of work that arrives now. Within `GRACE`, it is the end."""
        return min(self.now, self.ends_at or self.now)
