"""Days as the course's clocks count them: a day after 23:59 is 23:59, whatever the clocks did."""

from datetime import datetime, timedelta
from functools import lru_cache

from ..times import moments_at, on_the_clock
from .policy import Unit

DAY = timedelta(days=1)
_LENGTHS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1)}


@lru_cache(maxsize=4096)
def later(moment: datetime, by: timedelta, zone: str) -> datetime:
    """A time that is skipped or repeated has two meanings, and the student gets the later one."""
    return moments_at(on_the_clock(moment, zone) + by, zone)[-1] if by else moment


def begun_since(start: datetime, moment: datetime, unit: Unit, zone: str) -> int:
    """How many units of time have begun. The instant that ends one doesn't begin the next."""
    if moment <= start:
        return 0
    if unit != "day":
        return -((start - moment) // _LENGTHS[unit])
    days = max(1, (moment - start) // DAY)
    while later(start, days * DAY, zone) < moment:
        days += 1
    return days


def whole_until(end: datetime, moment: datetime, unit: Unit, zone: str) -> int:
    """How many whole units of time are left."""
    if moment >= end:
        return 0
    if unit != "day":
        return (end - moment) // _LENGTHS[unit]
    days = (end - moment) // DAY + 1
    while later(end, -days * DAY, zone) < moment:
        days -= 1
    return days
