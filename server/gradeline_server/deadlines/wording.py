"""Amounts of time and points, and the rules made of them, in words."""

from datetime import timedelta

from gradeline_feedback import format_points

from .policy import Rate, TimeRate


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
