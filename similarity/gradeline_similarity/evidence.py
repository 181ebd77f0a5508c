"""What a comparison finds, as plain data."""

from typing import NamedTuple

from gradeline_sdk import Frozen

LISTED_FROM = 0.3
CLUSTERED_FROM = 0.7
CAUTION = (
    "This is evidence for a person to judge. Short or closely specified programs can be alike by "
    "chance, so read the passages."
)


def percent(similarity: float) -> str:
    """Rounded down, so that a near copy is never called 100%."""
    return f"{int(round(similarity * 100, 2))}%"


class Pair(NamedTuple):
    a: str
    b: str
    similarity: float


class Place(Frozen):
    path: str
    first_line: int
    last_line: int


class Passage(Frozen):
    a: Place
    b: Place
    tokens: int
    """How many match."""
