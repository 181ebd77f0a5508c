"""Draws one input's values. If the declarations were accepted, it always succeeds."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import accumulate
from random import Random

from .declarations import Input, exact


def numbers(random: Random, input: Input, count: int, avoided: Iterable[Fraction]) -> list[int]:
    """In the input's units."""
    spans = _allowed(input, avoided)
    starts = [0, *accumulate(last - first + 1 for first, last in spans)]
    if input.distinct:
        # Drawn from a shorter range and then spread out, so that none has to be drawn again.
        spare = input.gap - 1
        drawn = sorted(_sample(random, starts[-1] - spare * max(count - 1, 0), count))
        places = [place + spare * rank for rank, place in enumerate(drawn)]
        random.shuffle(places)
    else:
        places = [random.randrange(starts[-1]) for _ in range(count)]
    return [spans[at := bisect_right(starts, it) - 1][0] + it - starts[at] for it in places]


def _allowed(input: Input, avoided: Iterable[Fraction]) -> list[tuple[int, int]]:
    """The runs of numbers that are left, each as its first and its last."""
    reach = exact(input.epsilon) / input.unit
    barred = [(0, 0)] if input.sign == "non-zero" else []
    for value in avoided:
        at = value / input.unit
        near = math.floor(at - reach) + 1, math.ceil(at + reach) - 1
        barred.append(near if reach else (math.ceil(at), math.floor(at)))
    first, last = input.bounds
    spans = []
    for low, high in sorted(barred):
        spans.append((first, min(low - 1, last)))
        first = max(first, high + 1)
    return [(low, high) for low, high in [*spans, (first, last)] if low <= high]


def _sample(random: Random, size: int, count: int) -> set[int]:
    """Floyd's way. The library's can't take a range that is wider than a machine word."""
    chosen: set[int] = set()
    for top in range(size - count, size):
        pick = random.randrange(top + 1)
        chosen.add(top if pick in chosen else pick)
    return chosen


def strings(random: Random, input: Input, count: int, avoided: Collection[str]) -> list[str]:
    """Every length is as likely as any other, for as long as it has strings left."""
    letters, lengths = input.letters, list(input.characters)
    taken, drawn = set(avoided), list[str]()
    used = dict.fromkeys(lengths, 0)
    for text in taken:
        if len(text) in used and set(text) <= set(letters):
            used[len(text)] += 1
    while len(drawn) < count:
        length = random.choice(lengths)
        if used[length] >= len(letters) ** min(length, 64):
            lengths.remove(length)
        elif (text := "".join(random.choices(letters, k=length))) not in taken:
            drawn.append(text)
            if input.distinct:
                taken.add(text)
                used[length] += 1
    return drawn


def printed(input: Input, units: int) -> str:
    if input.type == "integer":
        return str(units)
    whole, part = divmod(abs(units), 10**input.decimals)
    return f"{'-' * (units < 0)}{whole}.{part:0{input.decimals}}"
