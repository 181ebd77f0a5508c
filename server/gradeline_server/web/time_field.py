"""A form field for a time on a zone's clocks, which asks when that time is ambiguous."""

from datetime import datetime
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

    @property
    def zone(self) -> str:
        course = visit().course
        return course.time_zone if course else "UTC"

    def process(self, formdata: Any, *arguments: Any, **keywords: Any) -> None:
        self.format = ["%Y-%m-%dT%H:%M"]
        self._chosen = formdata.get(f"{self.name}-meaning") if formdata else None
        super().process(formdata, *arguments, **keywords)

    def process_data(self, value: datetime | None) -> None:
        self.data = value and on_the_clock(value, self.zone)

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = None
        if any(valuelist):
            super().process_formdata(valuelist)

    def pre_validate(self, form: Any) -> None:
        if self.data is None:
            return
        if self.data.year not in YEARS:
            raise ValidationError(f"Check the year: it reads {self.data.year}.")
        moments = moments_at(self.data, self.zone)
        chosen = [each for each in moments if len(moments) == 1 or each.isoformat() == self._chosen]
        if chosen:
            self.moment = chosen[0]
            return
        self.options = tuple((each.isoformat(), format_time(each, self.zone)) for each in moments)
        repeated = on_the_clock(moments[0], self.zone) == self.data
        raise ValidationError(
            f"The clocks change that day, and {self.data:%H:%M} "
            f"{'happens twice' if repeated else 'is skipped'}. Which time do you mean?"
        )
