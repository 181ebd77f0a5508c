"""Hashes of runs of tokens, at several levels of detail."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .streams import BREAK, LITERAL, NAME, Hashes, Mask, Stream

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Item = TypeVar("Item", bound=np.generic)


class Detail(IntEnum):
    """Each level tells apart what the one before it does, and more."""

    SHAPE = 1
    """Keywords, operators, library calls, and which names in the run are the same."""
    VALUES = 2
    """Numbers and strings."""
    SPELLING = 3
    """The names themselves."""


def codes(stream: Stream, detail: Detail) -> Hashes:
    hidden = {Detail.SHAPE: (NAME, LITERAL), Detail.VALUES: (NAME,), Detail.SPELLING: ()}[detail]
    found = stream.texts.astype(np.uint64)
    for kind in hidden:
        found[stream.kinds == kind] = kind
    return found


def runs(stream: Stream, detail: Detail, length: int, usable: Mask) -> tuple[Hashes, Mask]:
    """The hash of the run from each token on, and whether it has its full length.

    A run stops short at the first token that is not usable.
    """
    size = len(stream)
    padded, is_usable = _padded(codes(stream, detail), length), _padded(usable, length)
    distances = _padded(stream.distances, length)
    hashes, going = np.full(size, detail * 100 + length, np.uint64), usable.copy()
    for offset in range(length):
        window = slice(offset, offset + size)
        going &= is_usable[window]
        code = padded[window]
        if detail is not Detail.SPELLING:
            within = distances[window] * (distances[window] <= offset)
            code = code + (within.astype(np.uint64) << np.uint64(32))
        hashes = _mixed(hashes + code * going)
    return hashes, going


def _padded(items: NDArray[Item], count: int) -> NDArray[Item]:
    return np.concatenate([items, np.zeros(count, items.dtype)])


def _mixed(hashes: Hashes) -> Hashes:
    spread: Hashes = hashes * MULTIPLIER
    return spread ^ (spread >> np.uint64(29))


def is_code(stream: Stream) -> Mask:
    found: Mask = stream.kinds != BREAK
    return found


def united(parts: Iterable[Hashes]) -> Hashes:
    return distinct(joined(parts))


def joined(parts: Iterable[Hashes]) -> Hashes:
    return np.concatenate([np.zeros(0, np.uint64), *parts])


def distinct(hashes: Hashes) -> Hashes:
    """In order. `numpy.unique` takes several times as long on hashes."""
    ordered = np.sort(hashes)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def among(hashes: Hashes, ordered: Hashes) -> Mask:
    """As `numpy.isin`, which would sort the second array again for each submission."""
    if not len(ordered):
        return np.zeros(len(hashes), np.bool_)
    found: Mask = ordered.take(np.searchsorted(ordered, hashes), mode="clip") == hashes
    return found


def covered(starts: Mask, length: int) -> Mask:
    """The tokens of the runs that begin at these."""
    begun = np.cumsum(starts)
    found: Mask = begun > np.concatenate([np.zeros(length, begun.dtype), begun])[: len(begun)]
    return found
