"""What a submission would cost, in the API."""

from datetime import datetime

from pydantic import BaseModel, Field

from ..api.routes import ApiRoutes
from ..assignments.models import Assignment
from ..web.access import MEMBERS, visit
from . import sentences
from .views import own_prospect

routes = ApiRoutes()


class Adjustment(BaseModel):
    label: str
    points: float = Field(description="Negative for a penalty.")


class Cost(BaseModel):
    accepted: bool = Field(default=True, description="Whether its time and attempts allow it.")
    obstacle: str = Field(default="", description="Why not.")
    takes_no_credit: bool = Field(default=False, description="Whether `no_credit` is accepted.")
    costs_something: bool = Field(
        default=False, description="Points, late days, or one of a limited number of attempts."
    )
    sentences: list[str] = Field(default=[], description="The cost, as the page words it.")
    adjustments: list[Adjustment] = []
    late_days: int = Field(default=0, description="Spent only if it is the one that counts.")
    due_at: datetime | None = Field(default=None, description="The caller's own, as is the close.")
    closes_at: datetime | None = None
    attempts_left: int | None = Field(default=None, description="Null for no limit.")
    late_days_left: int | None = Field(default=None, description="Null without a budget.")
    charges_left: int | None = Field(default=None, description="Null without submission energy.")


@routes.read("/api/assignments/<id:assignment>/cost", MEMBERS)
def get_cost(assignment: Assignment) -> Cost:
    """What a submission would cost the caller now. Those of staff are free."""
    if visit().is_staff:
        return Cost()
    prospect = own_prospect(assignment)
    allowance, price = prospect.allowance, prospect.price
    obstacle, charges = allowance.obstacle, allowance.charges
    known = Cost(
        accepted=not obstacle,
        obstacle=obstacle,
        takes_no_credit=allowance.takes_no_credit,
        due_at=allowance.schedule.due_at,
        closes_at=allowance.schedule.closes_at,
        attempts_left=allowance.attempts_left,
        late_days_left=prospect.late_days_left,
        charges_left=charges.left if charges else None,
    )
    if not obstacle:
        known.costs_something = prospect.is_dear or allowance.attempts_left is not None
        known.sentences = sentences.cost(prospect)
        known.adjustments = [Adjustment(label=it.label, points=it.points) for it in price.lines]
        known.late_days = price.late_days
    return known
