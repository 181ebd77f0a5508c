"""Finds the code that is no evidence: what was handed out, and what most of the class shares."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from .runs import Detail, among, covered, distinct, is_code, joined, runs, united
from .streams import Hashes, Mask, Stream

RUN_TOKENS = 12
OPENING_TOKENS = (3, 4, 5, 6, 8, 10)
"""A starter's signature is shorter than a run, and is followed by the student's own code."""
COMMON_RUN_TOKENS = 20
MIN_OWN_TOKENS = 25
MAJORITY_MARGIN = 0.9
"""Times the root of the class's size. In a small class, a few friends are already half of it."""


class Base:
    """Starter and provided code. It is recognised when renamed, too."""

    def __init__(self, stream: Stream) -> None:
        self._hashes = united(hashes[fit] for _, hashes, fit, _ in self._runs(stream))

    def rest_of(self, stream: Stream) -> Mask:
        rest = is_code(stream)
        units = np.cumsum(~rest)
        for length, hashes, fit, full in self._runs(stream) if len(self._hashes) else ():
            found = fit & among(hashes, self._hashes)
            rest &= ~covered(found & full, length) & ~np.isin(units, units[found & ~full])
        return rest

    @staticmethod
    def _runs(stream: Stream) -> Iterable[tuple[int, Hashes, Mask, Mask]]:
        """Long runs anywhere, and short ones after a break, which may reach to the next."""
        code = is_code(stream)
        opens = code & ~np.roll(code, 1)
        for length in (*OPENING_TOKENS, RUN_TOKENS):
            hashes, full = runs(stream, Detail.VALUES, length, code)
            yield length, hashes, opens | full if length == RUN_TOKENS else opens, full


def without_common(streams: Sequence[Stream], usable: Sequence[Mask]) -> list[Mask]:
    """Takes out the long runs that most submissions have, letter for letter, beside their own.

    Only a submission with code of its own vouches that a run is common. So copies of one
    solution can't make each other vanish, however many they are.
    """
    spelt = [
        runs(stream, Detail.SPELLING, COMMON_RUN_TOKENS, mask)
        for stream, mask in zip(streams, usable, strict=True)
    ]
    held_by_each = [distinct(hashes[full]) for hashes, full in spelt]
    size = sum(mask.any() for mask in usable)
    widespread = _held_by_over(size / 2, held_by_each)
    vouchers = {
        held.tobytes(): held
        for held, (hashes, _), mask in zip(held_by_each, spelt, usable, strict=True)
        if (mask & ~covered(among(hashes, widespread), COMMON_RUN_TOKENS)).sum() >= MIN_OWN_TOKENS
    }
    common = _held_by_over(size / 2 + MAJORITY_MARGIN * math.sqrt(size), list(vouchers.values()))
    if not len(common):
        return list(usable)
    renamed = [
        runs(stream, Detail.VALUES, COMMON_RUN_TOKENS, mask)[0]
        for stream, mask in zip(streams, usable, strict=True)
    ]
    common = united(
        each[among(hashes, common)] for each, (hashes, _) in zip(renamed, spelt, strict=True)
    )
    return [
        mask & ~covered(among(hashes, common), COMMON_RUN_TOKENS)
        for hashes, mask in zip(renamed, usable, strict=True)
    ]


def _held_by_over(count: float, held_by_each: Sequence[Hashes]) -> Hashes:
    hashes, counts = np.unique(joined(held_by_each), return_counts=True)
    return hashes[counts > count]
