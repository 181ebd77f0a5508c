"""Until when a student may ask."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import log
from ..marking.models import Release
from ..times import format_time
from .models import Window

MAX_DAYS = 365


def end_of(window: Window | None, released_at: datetime | None) -> datetime | None:
    """Pure: the later of the window's two ends. None if it hasn't opened."""
    if window is None:
        return None
    ends = [window.closes_at] if window.closes_at else []
    if released_at and window.days_after_release:
        ends.append(released_at + timedelta(days=window.days_after_release))
    return max(ends, default=None)


def end_for(session: Session, assignment_id: int, user_id: int) -> datetime | None:
    release = session.get(Release, (assignment_id, user_id))
    return end_of(session.get(Window, assignment_id), release.released_at if release else None)


def set_window(
    session: Session,
    assignment: Assignment,
    closes_at: datetime | None,
    days_after_release: int | None,
    *,
    actor_id: int | None,
) -> None:
    """With neither end, the assignment takes no more requests. Open ones can still be answered."""
    old = session.get(Window, assignment.id)
    new = Window(
        assignment_id=assignment.id, closes_at=closes_at, days_after_release=days_after_release
    )
    before, after = (in_words(each, assignment.course.time_zone) for each in (old, new))
    if before == after:
        return
    change = f"changed when regrade requests are taken, from {before or 'never'} to "
    log(session, assignment, "deadline", change + (after or "never"), actor_id)
    if after:
        session.merge(new)
    else:
        session.delete(old)


def in_words(window: Window | None, zone: str) -> str:
    ends = []
    if window and (days := window.days_after_release):
        ends.append(f"for {days} day{'s' * (days > 1)} after a student's grade is released")
    if window and window.closes_at:
        ends.append(f"until {format_time(window.closes_at, zone)}")
    return ", and in any case ".join(ends)
