"""A form field for a time on a zone's clocks, which asks when that time is ambiguous."""

from datetime import UTC, datetime
from typing import Any

from wtforms import DateTimeLocalField, ValidationError

from ..times import format_time, moments_at, on_the_clock
from .access import visit

YEARS = range(2000, 2200)


class CourseTime(DateTimeLocalField):
    """Takes a moment as its default, and gives one as `moment`, or None if it is left empty."""

    moment: datetime | None = None
    options: tuple[tuple[str, str], ...] = ()
    """The values and labels to choose from, in the input `NAME-meaning`."""
    meaning: str | None = None
    """The value that is chosen."""

    @property
    def zone(self) -> str:
        course = visit().course
        return course.time_zone if course else "UTC"

    def process(self, formdata: Any, *arguments: Any, **keywords: Any) -> None:
        self.format = ["%Y-%m-%dT%H:%M"]
        super().process(formdata, *arguments, **keywords)
        if formdata:
            self.meaning = formdata.get(f"{self.name}-meaning")

    def process_data(self, value: datetime | None) -> None:
        self.data = value and on_the_clock(value, self.zone)
        if value and self.data:
            self._offer(_minute_of(self.data))
            self.meaning = _minute_of(value).astimezone(UTC).isoformat()

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data, self.options = None, ()
        if any(valuelist):
            super().process_formdata(valuelist)

    def pre_validate(self, form: Any) -> None:
        if self.data is None:
            return
        if self.data.year not in YEARS:
            raise ValidationError(f"Check the year: it reads {self.data.year}.")
        moments = self._offer(self.data)
        chosen = [each for each in moments if len(moments) == 1 or each.isoformat() == self.meaning]
        if chosen:
            # The input shows no seconds, so saving it untouched must not drop them.
            is_untouched = self.object_data and _minute_of(self.object_data) == chosen[0]
            self.moment = self.object_data if is_untouched else chosen[0]
            return
        repeated = on_the_clock(moments[0], self.zone) == self.data
        raise ValidationError(
            f"The clocks change that day, and {self.data:%H:%M} "
            f"{'happens twice' if repeated else 'is skipped'}. Which time do you mean?"
        )

    def _offer(self, clock: datetime) -> list[datetime]:
        moments = moments_at(clock, self.zone)
        if len(moments) > 1:
            self.options = tuple((it.isoformat(), format_time(it, self.zone)) for it in moments)
        return moments


def _minute_of(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)
