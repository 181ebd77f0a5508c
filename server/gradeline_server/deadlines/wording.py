"""Amounts of time and points, and the rules made of them, in words."""

from datetime import timedelta

from gradeline_feedback import format_points

from .policy import Policy, Rate, TimeRate
from .schedule import Extras


def quantity(count: float, noun: str) -> str:
    return f"{format_points(count)} {noun}{'' if count == 1 else 's'}"


def duration(length: timedelta) -> str:
    """Its two largest parts, such as `1 day 3 hours`, after rounding up to a minute."""
    hours, minutes = divmod(-(-length // timedelta(minutes=1)), 60)
    parts = [(hours // 24, "day"), (hours % 24, "hour"), (minutes, "minute")]
    return " ".join([quantity(count, noun) for count, noun in parts if count][:2]) or "0 minutes"


def rate(rule: Rate) -> str:
    """Such as `10% of the maximum score for each day, 30% at most`."""

    def amount(value: float) -> str:
        return f"{format_points(value)}%" if rule.percent else quantity(value, "point")

    noun = rule.unit if isinstance(rule, TimeRate) else "further attempt"
    each = f"each {noun}" if rule.every == 1 else f"every {quantity(rule.every, noun)}"
    whole = " of the maximum score" if rule.percent else ""
    cap = f", {amount(rule.cap)} at most" if rule.cap else ""
    return f"{amount(rule.amount)}{whole} for {each}{cap}"


def rules(policy: Policy) -> dict[str, str]:
    """Every part of a policy, by its name."""
    energy = policy.energy
    return {
        "early bonus": rate(policy.early_bonus) if policy.early_bonus else "none",
        "late penalty": rate(policy.late_penalty) if policy.late_penalty else "none",
        "grace period": quantity(policy.grace_minutes, "minute"),
        "limit on late days": "none" if policy.max_late_days is None else str(policy.max_late_days),
        "limit on attempts": str(policy.attempts or "none"),
        "excess penalty": rate(policy.excess_penalty) if policy.excess_penalty else "none",
        "submission energy": (
            f"{quantity(energy.charges, 'charge')}, one back every {duration(energy.recharge)}"
            if energy
            else "none"
        ),
        "submission that counts": f"the {policy.counting}",
        "withholding of scores": "on" if policy.withhold_scores else "off",
        "runs for no credit": "on" if policy.no_credit_runs else "off",
    }


def extras_in_words(extras: Extras) -> str:
    parts = [
        (extras.time_percent, f"{extras.time_percent}% extra time"),
        (extras.days, quantity(extras.days, "extra day")),
        (extras.attempts, quantity(extras.attempts, "extra attempt")),
        (extras.late_days, quantity(extras.late_days, "extra late day")),
    ]
    return ", ".join(words for amount, words in parts if amount) or "none"
