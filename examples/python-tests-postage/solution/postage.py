"""The price of a letter."""

import math


def postage(grams):
    """In cents."""
    if grams <= 0:
        raise ValueError("a letter must weigh something")
    return 90 + 40 * math.ceil((grams - 20) / 50)
