"""Kinds of value that several features' requests hold."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field

from ..web.time_field import YEARS


def _plausible(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(f"the year reads {moment.year}")
    return moment


Moment = Annotated[
    AwareDatetime,
    AfterValidator(_plausible),
    Field(description="With its offset, as in 2030-03-01T23:59-05:00."),
]
Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$")]
