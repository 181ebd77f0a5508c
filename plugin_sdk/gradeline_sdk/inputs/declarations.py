"""One generated input as the instructor declares it, and the values that it may take."""

import math
import string
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import Field, WithJsonSchema, model_validator

from ..steps import Options

MAX_LENGTH = 2_000_000
DEFAULT_SPAN = 1000
Length = Annotated[int, Field(ge=0, le=MAX_LENGTH)]
Number = Annotated[int | float, WithJsonSchema({"type": "number"})]
"""A float can't hold every long integer."""
FOR_NUMBERS = {"min", "max", "sign", "epsilon"}
FOR_STRINGS = {"alphabet", "min_characters", "max_characters"}
FOREIGN_KEYS = {
    "integer": FOR_STRINGS | {"decimals"},
    "float": FOR_STRINGS,
    "string": FOR_NUMBERS | {"decimals"},
}


class Input(Options):
    name: str = Field(pattern=r"^[A-Za-z_]\w*$")
    """What `format` and other inputs call it."""
    type: Literal["integer", "float", "string"] = "integer"
    """The type of its values."""
    min: Number | None = None
    """The lowest number. By default −1000, or 1000 below a negative `max`."""
    max: Number | None = None
    """The highest number. By default 1000, or 1000 above a positive `min`."""
    sign: Literal["any", "positive", "negative", "non-negative", "non-positive", "non-zero"] = "any"
    """Narrows the range."""
    decimals: int = Field(default=3, ge=1, le=15)
    """The digits after a float's point."""
    alphabet: str = Field(default=string.ascii_lowercase, min_length=1)
    """The characters that a string is made of."""
    min_characters: Length = 1
    """The length of the shortest string."""
    max_characters: Length | None = None
    """The length of the longest string. By default 10, or `min_characters` if that is more."""
    length: Length | str | None = None
    """Makes it an array: of this many values, or of as many as an earlier integer says."""
    min_length: Length | None = None
    """With `max_length`, the fewest values. By default 1."""
    max_length: Length | None = None
    """Makes it an array whose length varies, up to this."""
    distinct: bool = False
    """No two of the array's values are equal."""
    distinct_from: tuple[str, ...] = ()
    """Earlier inputs, none of whose values it repeats."""
    epsilon: float = Field(default=0, ge=0)
    """The least difference between numbers that are distinct."""
    sorted: Literal["no", "ascending", "descending"] = "no"
    """The order of the array's values."""
    separator: str | None = None
    """What stands between the array's values. By default, a space."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if foreign := [*(given & FOREIGN_KEYS[self.type])]:
            raise ValueError(
                f"{self.name} has the type {self.type}, which has no `{min(foreign)}`."
            )
        if self.length is not None and given & {"min_length", "max_length"}:
            raise ValueError(f"{self.name} has a fixed `length`, so its length can't also vary.")
        if self.min_length is not None and self.min_length > (self.max_length or 0):
            raise ValueError(f"{self.name} needs a `max_length` of at least its `min_length`.")
        if not self.is_array and (needless := [*(given & {"distinct", "sorted", "separator"})]):
            raise ValueError(
                f"{self.name} needs a `length` or a `max_length` for `{min(needless)}`."
            )
        if self.epsilon and not (self.distinct or self.distinct_from):
            raise ValueError(f"{self.name} needs `distinct` or `distinct_from` for `epsilon`.")
        if not self.capacity:
            raise ValueError(f"No {self.type} fits all that is declared for {self.name}.")
        return self

    @property
    def is_array(self) -> bool:
        return self.length is not None or self.max_length is not None

    def joined(self, values: Iterable[str]) -> str:
        return (" " if self.separator is None else self.separator).join(values)

    @property
    def unit(self) -> Fraction:
        """Every number is a whole multiple of this, so that it is printed exactly."""
        return Fraction(1, 10**self.decimals if self.type == "float" else 1)

    @property
    def gap(self) -> int:
        """The least difference between distinct numbers, in units."""
        return max(math.ceil(exact(self.epsilon) / self.unit), 1)

    @property
    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest number, in units."""
        low = min(self.max or 0, 0) - DEFAULT_SPAN if self.min is None else self.min
        high = max(self.min or 0, 0) + DEFAULT_SPAN if self.max is None else self.max
        first, last = math.ceil(exact(low) / self.unit), math.floor(exact(high) / self.unit)
        first = max(first, {"positive": 1, "non-negative": 0}.get(self.sign, first))
        return first, min(last, {"negative": -1, "non-positive": 0}.get(self.sign, last))

    @property
    def letters(self) -> str:
        return "".join(dict.fromkeys(self.alphabet))

    @property
    def characters(self) -> range:
        """The lengths of its strings."""
        most = max(10, self.min_characters) if self.max_characters is None else self.max_characters
        return range(self.min_characters, most + 1)

    @property
    def capacity(self) -> int:
        """How many different values there are, or a lower bound if there are ever so many."""
        if self.type != "string":
            first, last = self.bounds
            return max(last - first + 1 - (self.sign == "non-zero" and first <= 0 <= last), 0)
        if len(self.letters) == 1:
            return len(self.characters)
        return sum(len(self.letters) ** min(count, 64) for count in self.characters[-64:])


def exact(number: float) -> Fraction:
    """As it was written: 0.1 is a tenth."""
    return Fraction(str(number))
