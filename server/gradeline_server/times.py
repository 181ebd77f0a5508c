"""Times as people read and type them: on the clocks of a named zone."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones


@cache
def zone_names() -> list[str]:
    places = (name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return ["UTC", *sorted(places)]


def zone_label(local: datetime) -> str:
    """Such as `EST`, or `UTC-03` for a zone that has no abbreviation."""
    name = local.tzname() or ""
    return name if name.isalpha() else f"UTC{name}"


def format_time(moment: datetime, zone: str = "UTC", seconds: bool = False) -> str:
    local = moment.astimezone(ZoneInfo(zone))
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    return f"{local:%a} {local.day} {local:%b %Y}, {clock} {zone_label(local)}"


def on_the_clock(moment: datetime, zone: str) -> datetime:
    """What the zone's clocks show at that moment."""
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None, fold=0)


def moments_at(clock: datetime, zone: str) -> list[datetime]:
    """What a clock time may mean, earliest first: two moments if a change skips or repeats it."""
    readings = (clock.replace(tzinfo=ZoneInfo(zone), fold=fold) for fold in (0, 1))
    return sorted({each.astimezone(UTC) for each in readings})
