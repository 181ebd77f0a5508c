"""Tells staff of code that has the means to tamper with the process that tests it."""

from collections.abc import Iterable

from .results import Finding, Visibility


def tampering_note(path: str, means: Iterable[str]) -> Finding:
    """A note that costs nothing, and that only staff see."""
    return Finding(
        file=path,
        severity="note",
        rule="Reflection",
        message=f"This file uses {', '.join(sorted(means))}.",
        explanation="That can be innocent, but it can also interfere with the tests.",
        visibility=Visibility.HIDDEN,
    )
