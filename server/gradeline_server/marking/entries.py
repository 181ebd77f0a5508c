"""Checks of what staff type into marks and rubrics."""

import math
import unicodedata

from gradeline_pipeline import MAX_POINTS

from ..database import storable
from ..refusal import Refusal

MAX_TEXT_CHARACTERS = 10_000
MAX_TITLE_CHARACTERS = 200


def typed_points(typed: str) -> float:
    """Such as `2`, `-0.5`, `−0,5` or `+1`."""
    whole, _, fraction = typed.strip().replace("−", "-").partition(",")
    try:
        if len(fraction) > 2:  # 1,000 may be one or a thousand.
            raise ValueError
        return checked_points(float(f"{whole}.{fraction}" if fraction else whole))
    except ValueError:
        raise Refusal("Write the points as a number, such as 2 or 0.5.") from None


def checked_points(points: float) -> float:
    if not (math.isfinite(points) and abs(points) <= MAX_POINTS):
        raise Refusal(f"Points must be a number of at most {MAX_POINTS:,}.")
    return round(points, 2) + 0.0


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise Refusal(f"That is too long. The limit is {MAX_TEXT_CHARACTERS:,} characters.")
    return storable(text).replace("\r\n", "\n")


def checked_title(typed: str) -> str:
    title = " ".join(typed.split())
    if not title or {"Cc", "Cs"} & set(map(unicodedata.category, title)):
        raise Refusal("Give it a title of visible text.")
    if len(title) > MAX_TITLE_CHARACTERS:
        raise Refusal(f"A title can have at most {MAX_TITLE_CHARACTERS} characters.")
    return title
