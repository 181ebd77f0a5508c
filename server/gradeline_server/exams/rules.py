"""What an exam allows one student at one moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from ..refusal import Refusal
from ..times import format_time

GRACE = timedelta(seconds=30)
"""For work that was sent as the time ran out, and is still on its way."""
COLLECTING = timedelta(minutes=2)
"""How long a draft stays as it was at the end, at the least, so that it can be collected."""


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
        """When typing ends. The assignment's close cuts a time limit short."""
        if self.allowed is None:
            return self.closes_at if self.editor_only else None
        if self.started_at is None:
            return None
        end = self.started_at + self.allowed
        return min(end, self.closes_at or end)

    @property
    def seconds_left(self) -> float | None:
        return None if self.ends_at is None else max(0, (self.ends_at - self.now).total_seconds())

    @property
    def is_finished(self) -> bool:
        if self.ends_at:
            return self.now > self.ends_at + COLLECTING
        return self.closes_at is not None and self.now > self.closes_at

    @property
    def takes_work(self) -> bool:
        """Whether the time limit lets a submission or a change to a draft in."""
        return not self.awaits_start and (self.ends_at is None or self.now <= self.ends_at + GRACE)

    def admit(self, zone: str, *, from_editor: bool) -> None:
        """Raises Refusal unless the exam takes work that arrives now."""
        if self.awaits_start:
            raise Refusal("You haven't started this exam. Open the assignment, and choose Start.")
        if self.ends_at and not self.takes_work:
            raise Refusal(
                f"Your time for this exam ended at {format_time(self.ends_at, zone, True)}, so "
                "this was not accepted. What you submitted or typed before then is kept. If you "
                "need more time, ask your instructor."
            )
        if self.editor_only and not from_editor:
            raise Refusal(
                "This exam takes no uploads. Open the assignment, and write in its editor."
            )
