"""The forms for times, rules, extensions and accommodations."""

from typing import Any

from wtforms import BooleanField, FormField, SelectChoice, SelectField
from wtforms import Form as Part

from ..assignments.forms import DeadlineForm
from ..assignments.models import Assignment
from ..web.forms import Form
from ..web.time_field import CourseTime
from .fields import Amount, Count
from .policy import MAX_DAYS, Energy, Policy
from .schedule import Extras, Terms

MAX_TIME_PERCENT = 1000


class RateForm(Part):
    amount = Amount("Amount")
    percent = SelectField(
        "In",
        choices=[SelectChoice("False", "points"), SelectChoice("True", "% of the maximum")],
        default="False",
    )
    every = Count("For every", default=1)
    cap = Amount("At most, in all")

    @property
    def rule(self) -> dict[str, Any] | None:
        if not self.amount.data:
            return None
        return self.data | {"every": self.every.data or 1, "cap": self.cap.data or None}


class TimeRateForm(RateForm):
    unit = SelectField(
        "Unit",
        choices=[SelectChoice(each, f"{each}s") for each in ("day", "hour", "minute")],
        default="day",
    )


class SettingsForm(DeadlineForm):
    grace_minutes = Count(
        "Grace period, in minutes", 0, description="Work that is this late is still on time."
    )
    max_late_days = Count(
        "Most late days to spend here",
        0,
        MAX_DAYS,
        description="Leave it empty for as many as the student has. With 0, none are spent.",
    )
    late_penalty = FormField(TimeRateForm, "Late penalty")
    early_bonus = FormField(TimeRateForm, "Early bonus")
    attempts = Count("Attempts allowed", description="Leave it empty for no limit.")
    excess_penalty = FormField(RateForm, "Penalty for further attempts")
    charges = Count("Charges")
    recharge_minutes = Count("Minutes for one to come back", default=Energy().recharge_minutes)
    counting = SelectField(
        "The submission that counts",
        choices=[
            SelectChoice("best", "The best, after penalties"),
            SelectChoice("last", "The last"),
            SelectChoice("chosen", "The one that the student chooses, or else the best"),
        ],
        default="best",
    )
    withhold_scores = BooleanField(
        "Withhold scores until the close",
        description="Students see only whether their code compiles, until their own close.",
    )
    no_credit_runs = BooleanField("After the close, let students submit for feedback and no credit")

    @classmethod
    def of(cls, assignment: Assignment) -> "SettingsForm":
        policy = assignment.policy.model_dump(mode="json", exclude_none=True)
        return cls(obj=assignment, data=policy | policy.get("energy", {}))

    @property
    def policy(self) -> Policy:
        minutes = self.recharge_minutes.data or Energy().recharge_minutes
        charges = self.charges.data
        rates = (self.late_penalty, self.early_bonus, self.excess_penalty)
        return Policy.model_validate(
            {name: self[name].data for name in Policy.model_fields if name in self}
            | {field.name: field.form.rule for field in rates}
            | {
                "grace_minutes": self.grace_minutes.data or 0,
                "energy": Energy(charges=charges, recharge_minutes=minutes) if charges else None,
            }
        )


class OverrideForm(Form):
    opens_at = CourseTime("Opens")
    due_at = CourseTime("Deadline")
    closes_at = CourseTime("Closes", description="If it is empty, it moves with the deadline.")
    attempts = Count("Attempts allowed")

    @property
    def terms(self) -> Terms:
        times = (self.opens_at.moment, self.due_at.moment, self.closes_at.moment)
        return Terms(*times, self.attempts.data)


class AccommodationForm(Form):
    time_percent = Count(
        "Extra time, in percent",
        0,
        MAX_TIME_PERCENT,
        description="For exams with a time limit: 50 turns 60 minutes into 90.",
    )
    days = Count("Extra days", 0, MAX_DAYS, description="Added to every deadline and close.")
    attempts = Count("Extra attempts", 0, description="Added wherever attempts are limited.")
    late_days = Count("Extra late days", 0, MAX_DAYS, description="Added to the term's budget.")

    @property
    def extras(self) -> Extras:
        return Extras(*(self[name].data or 0 for name in Extras._fields))


class LateDaysForm(Form):
    late_days = Count(
        "Late days for each student",
        0,
        MAX_DAYS,
        description="Late work spends them before it gets a penalty. Only an assignment that "
        "closes after its deadline takes late work.",
    )
