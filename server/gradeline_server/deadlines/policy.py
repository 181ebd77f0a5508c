"""An assignment's rules for early, late and repeated work, as its instructor sets them."""

from datetime import timedelta
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_COUNT = 10_000
MAX_POINTS = 100_000
MAX_DAYS = 365

Unit = Literal["minute", "hour", "day"]


class Counting(StrEnum):
    BEST = "best"
    LAST = "last"
    CHOSEN = "chosen"


class _Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Rate(_Rules):
    """`amount` for each `every` attempts, and no more than `cap` in all."""

    amount: float = Field(gt=0, le=MAX_POINTS)
    percent: bool = Field(default=False, description="Of the maximum score; otherwise points.")
    every: int = Field(default=1, ge=1, le=MAX_COUNT)
    cap: float | None = Field(default=None, gt=0, le=MAX_POINTS)


class TimeRate(Rate):
    """`amount` for each `every` units of time, and no more than `cap` in all."""

    unit: Unit = "day"


class Energy(_Rules):
    """Each submission takes a charge. They come back one at a time."""

    charges: int = Field(default=3, ge=1, le=MAX_COUNT)
    recharge_minutes: int = Field(default=60, ge=1, le=MAX_COUNT)

    @property
    def recharge(self) -> timedelta:
        return timedelta(minutes=self.recharge_minutes)


class Policy(_Rules):
    """The defaults leave every score as it was graded."""

    early_bonus: TimeRate | None = None
    late_penalty: TimeRate | None = None
    grace_minutes: int = Field(default=0, ge=0, le=MAX_COUNT)
    max_late_days: int | None = Field(
        default=None, ge=0, le=MAX_DAYS, description="How many of the term's may be spent here."
    )
    attempts: int | None = Field(default=None, ge=1, le=MAX_COUNT)
    excess_penalty: Rate | None = Field(
        default=None, description="With it, further attempts cost points and are not refused."
    )
    energy: Energy | None = None
    counting: Counting = Counting.BEST
    withhold_scores: bool = False
    no_credit_runs: bool = True

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)
