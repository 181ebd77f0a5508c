"""A prospect in the words that a student reads, on pages and through the API."""

from ..times import format_time
from .policy import Counting
from .prospects import Prospect
from .wording import duration, quantity, rate

COUNTING = {
    Counting.BEST: "Your best score counts.",
    Counting.LAST: "Your last submission counts, even if an earlier one scored more.",
    Counting.CHOSEN: "You choose which submission counts. If you don't, your best score does.",
}


def cost(prospect: Prospect) -> list[str]:
    """What submitting now would gain, lose and use up."""
    price, allowance = prospect.price, prospect.allowance
    said = []
    if price.late_days:
        days = quantity(price.late_days, "late day")
        said.append(f"It is late, and takes {days} if it is the submission that counts.")
    elif price.late and not any(line.kind == "late" for line in price.lines):
        said.append("It is marked as late, and loses no points for that.")
    if prospect.takes_later_days:
        said.append("A later assignment is using those days, and would get its penalty instead.")
    for line in price.lines:
        verb = "gains" if line.points > 0 else "loses"
        said.append(f"{line.label}: it {verb} {quantity(abs(line.points), 'point')}.")
    if left := allowance.attempts_left:
        kind = "free attempt" if allowance.tariff.policy.excess_penalty else "attempt"
        said.append(
            f"It uses your last {kind}." if left == 1 else f"It uses 1 of your {left} {kind}s left."
        )
    if charges := allowance.charges:
        which = "your last charge" if charges.left == 1 else f"1 of your {charges.left} charges"
        said.append(f"It uses {which} of submission energy.")
    return said


def terms(prospect: Prospect) -> dict[str, str]:
    """The rules that apply to this student, and what they have left, by heading."""
    allowance = prospect.allowance
    tariff, policy = allowance.tariff, allowance.tariff.policy
    said = {}
    if policy.grace_minutes and allowance.schedule.due_at:
        said["Grace period"] = f"Up to {duration(policy.grace)} late is still on time."
    if policy.early_bonus:
        said["Early bonus"] = f"{rate(policy.early_bonus)}."
    if tariff.takes_late_work:
        penalty = policy.late_penalty
        said["Late penalty"] = f"{rate(penalty)}." if penalty else "None."
    if prospect.late_days_left is not None:
        here = "" if tariff.takes_late_days else " None can be spent here."
        if tariff.takes_late_days and policy.max_late_days:
            here = f" At most {policy.max_late_days} can be spent here."
        said["Late days"] = f"{prospect.late_days_left} left this term.{here}"
    if allowed := allowance.schedule.attempts:
        further = f" Then {rate(policy.excess_penalty)}." if policy.excess_penalty else ""
        said["Attempts"] = f"{allowance.attempts_left} of {allowed} left.{further}"
    if policy.energy and (charges := allowance.charges) and not allowance.has_closed:
        back = f"One comes back after {duration(policy.energy.recharge)}"
        if charges.next_at:
            back += f", the next on {format_time(charges.next_at, tariff.zone, seconds=True)}"
        said["Energy"] = f"{charges.left} of {quantity(policy.energy.charges, 'charge')}. {back}."
    return said
