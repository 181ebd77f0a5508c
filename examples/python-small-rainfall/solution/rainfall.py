"""Sums up the readings of a rain gauge."""

END = 999
DRY_BELOW_MM = 1


def clean(readings):
    """Return the readings before the end mark, without the faulty ones."""
    kept = []
    for reading in readings:
        if reading == END:
            break
        if reading >= 0:
            kept.append(reading)
    return kept


def average(readings):
    """Return the mean of the clean readings."""
    kept = clean(readings)
    if not kept:
        raise ValueError("there are no readings")
    return sum(kept) / len(kept)


def longest_dry_spell(readings):
    """Return the most dry days in a row."""
    longest = 0
    current = 0
    for reading in clean(readings):
        if reading < DRY_BELOW_MM:
            current += 1
            longest = max(longest, current)
        else:
            current = 0
    return longest
