"""Fields for numbers that may be left empty."""

from typing import Any

from wtforms import FloatField, IntegerField
from wtforms.validators import NumberRange, Optional
from wtforms.widgets import NumberInput

from .policy import MAX_COUNT, MAX_POINTS

MAX_DIGITS = 30


class Count(IntegerField):
    def __init__(self, label: str, least: int = 1, most: int = MAX_COUNT, **options: Any) -> None:
        message = f"Give a whole number from {least} to {most:,}."
        super().__init__(label, [Optional(), NumberRange(least, most, message)], **options)

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = _parsed(int, valuelist)


class Amount(FloatField):
    """Points or a percentage. 0 is the same as empty."""

    widget = NumberInput(step="any")

    def __init__(self, label: str, **options: Any) -> None:
        message = f"Give a number from 0 to {MAX_POINTS:,}, such as 2.5."
        super().__init__(label, [Optional(), NumberRange(0, MAX_POINTS, message)], **options)

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = _parsed(float, valuelist)

    def process_data(self, value: float | None) -> None:
        """Shows 10, not 10.0."""
        self.data = int(value) if value and value == int(value) else value


def _parsed(kind: type[int] | type[float], typed: list[Any]) -> Any:
    """None for what is no number, which NumberRange then answers with the field's own message."""
    try:
        return kind(typed[0]) if typed and len(typed[0]) <= MAX_DIGITS else None
    except ValueError:
        return None
