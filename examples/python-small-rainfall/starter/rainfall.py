"""Sums up the readings of a rain gauge."""

END = 999
DRY_BELOW_MM = 1


def clean(readings):
    """Return the readings before the end mark, without the faulty ones."""
    raise NotImplementedError


def average(readings):
    """Return the mean of the clean readings."""
    raise NotImplementedError


def longest_dry_spell(readings):
    """Return the most dry days in a row."""
    raise NotImplementedError
