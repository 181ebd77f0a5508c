"""Whether a team may submit at a given moment, and if not, why not. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ..times import format_time
from .choosing import Attempt, for_credit, used
from .energy import Charges, charges_at
from .pricing import Tariff
from .schedule import Schedule
from .wording import duration, quantity


@dataclass(frozen=True)
class Allowance:
    tariff: Tariff
    schedule: Schedule
    """The tariff's, as other features have narrowed it."""
    attempts: Sequence[Attempt]
    now: datetime

    @property
    def attempts_used(self) -> int:
        return len(self._used)

    @property
    def attempts_left(self) -> int | None:
        return self.schedule.attempts_left(self.attempts_used)

    @property
    def charges(self) -> Charges | None:
        energy = self.tariff.policy.energy
        spent_at = (each.submitted_at for each in self._used if not each.entered_by_id)
        return charges_at(self.now, spent_at, energy) if energy else None

    @property
    def has_closed(self) -> bool:
        return self.schedule.has_closed(self.now)

    @property
    def takes_no_credit(self) -> bool:
        """Not while only a narrower limit has passed: the others are still at work."""
        return self.tariff.policy.no_credit_runs and self.tariff.schedule.has_closed(self.now)

    @property
    def obstacle(self) -> str:
        """Why an upload for credit would be refused. Empty if it wouldn't."""
        opens_at, closes_at = self.schedule.opens_at, self.schedule.closes_at
        if opens_at and not self.schedule.has_opened(self.now):
            return f"This assignment opens on {self._time(opens_at)}."
        if self.has_closed:
            return (
                "The deadline has passed, so this assignment takes no more uploads for credit. "
                "If you need more time, ask your instructor."
            )
        if self.attempts_left == 0 and not self.tariff.policy.excess_penalty:
            allowed = quantity(self.schedule.attempts or 0, "attempt")
            return (
                f"This assignment allows {allowed}, and you have none left. "
                "If you need another, ask your instructor."
            )
        charges = self.charges
        if charges and charges.next_at and not charges.left:
            too_late = closes_at and charges.next_at > closes_at
            return (
                "You have submitted several times in a row, and have no submission energy left. "
                f"One charge comes back in {duration(charges.next_at - self.now)}, on "
                f"{self._time(charges.next_at)}. "
                + (
                    "That is after the deadline, so ask your instructor if you need more time."
                    if too_late
                    else "Until then, test your code yourself."
                )
            )
        return ""

    def refusal(self, *, no_credit: bool) -> str:
        """What to tell the sender of an upload that arrived `now`. Empty if it is accepted."""
        if no_credit and not self.has_closed:
            return (
                "This assignment is still open to you, so every upload is for credit. "
                "See what it costs, and submit in the usual way."
            )
        if no_credit:
            return "" if self.takes_no_credit else "This assignment takes no more uploads."
        if self.schedule.closes_at and self.has_closed:
            return (
                f"The deadline was {self._time(self.schedule.closes_at)}, and your upload arrived "
                f"at {self._time(self.now)}, so it was not accepted. If you need more time, ask "
                "your instructor."
            )
        return self.obstacle

    @property
    def _used(self) -> list[Attempt]:
        return used(for_credit(self.attempts, self.tariff))

    def _time(self, moment: datetime) -> str:
        return format_time(moment, self.tariff.zone, seconds=True)
