"""Scores every pair by the runs of tokens that it shares, the rare ones counting for most."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .runs import Detail, distinct, joined, runs
from .streams import Hashes, Mask, Stream, hashed

Scores: TypeAlias = NDArray[np.float32]
Sizes: TypeAlias = NDArray[np.float64]


class View(NamedTuple):
    detail: Detail
    tokens: int
    weight: float
    is_long: bool = False
    """A short run stays within one statement."""


VIEWS = (
    View(Detail.VALUES, 1, 64),
    View(Detail.VALUES, 2, 32),
    View(Detail.SHAPE, 4, 4),
    View(Detail.SHAPE, 8, 0.5, is_long=True),
    View(Detail.SHAPE, 12, 0.5, is_long=True),
)
TINY_TOKENS = 130
"""Tiny programs all have much the same shape, and only their words and values tell them apart."""
FADING = 6
"""The power by which short runs lose weight as the class's programs grow longer than tiny."""
UNSEEN_SUBMISSIONS = 4
"""Added to the class's size, so that what a whole tiny class shares still has weight."""
PADDING_SHARE = 0.1
"""How much the longer submission's extra length counts against a pair."""
SHAPE_DOUBT = 25
"""Weight that is taken to differ when only shapes are compared, as short programs have few."""
WEIGHT_STEPS = 32
"""Weights are whole numbers of steps. These add up exactly, so a copy scores exactly 1."""
DENSE_SHARE = 1 / 32
"""Runs that more of the class has than this are quicker to count by multiplying matrices."""
DENSE_CELLS = 4_000_000


def runs_in(stream: Stream, usable: Mask) -> list[Hashes]:
    """The distinct runs of each view."""
    in_statement = usable & (stream.texts != hashed(";"))
    return [
        distinct(runs(stream, view.detail, view.tokens, mask)[0][mask])
        for view in VIEWS
        for mask in [usable if view.is_long else in_statement]
    ]


def scores_of(held: Sequence[Sequence[Hashes]], usual_tokens: float) -> Scores:
    """A symmetric matrix, from each submission's runs. Its diagonal means nothing.

    A pair gets the higher of two scores: by all runs, and by the long ones alone, which still find
    a short copy whose numbers and strings were all changed.
    """
    shared = np.zeros((len(held), len(held)), np.float32)
    sizes = np.zeros(len(held))
    for index, view in enumerate(VIEWS):
        if view.is_long:
            sizes += _add_view(shared, [each[index] for each in held], view.weight)
    by_shape = _shares(shared.copy(), sizes, SHAPE_DOUBT * WEIGHT_STEPS)
    fade = (TINY_TOKENS / max(TINY_TOKENS, usual_tokens)) ** FADING
    for index, view in enumerate(VIEWS):
        if not view.is_long:
            sizes += _add_view(shared, [each[index] for each in held], view.weight * fade)
    return np.maximum(_shares(shared, sizes, 0), by_shape, out=by_shape)


def _add_view(shared: Scores, held: Sequence[Hashes], weight: float) -> Sizes:
    """Adds the weight that each pair shares, and returns each submission's whole weight."""
    counts_held = [*map(len, held)]
    hashes = joined(held)
    order = np.argsort(hashes, kind="stable")
    owners = np.repeat(np.arange(len(held)), counts_held)[order]
    _, ids, counts = np.unique(hashes[order], return_inverse=True, return_counts=True)
    rarity = np.log((np.count_nonzero(counts_held) + UNSEEN_SUBMISSIONS) / np.maximum(counts, 2))
    weights = np.ceil(weight * rarity * WEIGHT_STEPS).astype(np.float32)
    is_dense = counts > max(2, DENSE_SHARE * len(held))
    _add_sparse(shared, owners, ids, weights, (~is_dense & (counts > 1))[ids])
    _add_dense(shared, owners, ids, weights, is_dense)
    return np.bincount(owners, weights[ids], len(held)).astype(np.float64)


def _shares(shared: Scores, sizes: Sizes, doubt: float) -> Scores:
    """In place, from the upper triangle."""
    for row, size in enumerate(sizes):
        whole = np.minimum(size, sizes[row:]) + PADDING_SHARE * abs(size - sizes[row:]) + doubt
        shared[row, row:] = np.minimum(shared[row, row:] / np.maximum(whole, 1), 1)
        shared[row:, row] = shared[row, row:]
    return shared


def _add_sparse(
    shared: Scores, owners: NDArray[np.intp], ids: NDArray[np.intp], weights: Scores, wanted: Mask
) -> None:
    """The holders of a run stand in a row, so each is paired with the next, the next but one..."""
    ids = np.append(ids, -1)
    at, step = np.flatnonzero(wanted), 1
    while len(at := at[ids[at + step] == ids[at]]):
        np.add.at(shared.ravel(), owners[at] * len(shared) + owners[at + step], weights[ids[at]])
        step += 1


def _add_dense(
    shared: Scores, owners: NDArray[np.intp], ids: NDArray[np.intp], weights: Scores, is_dense: Mask
) -> None:
    wanted = is_dense[ids]
    owners, ids = owners[wanted], ids[wanted]
    columns = np.cumsum(is_dense)[ids] - 1
    count = int(is_dense.sum())
    width = max(1, min(count, DENSE_CELLS // max(1, len(shared))))
    for first in range(0, count, width):
        part = slice(*np.searchsorted(columns, [first, first + width]))
        block = np.zeros((len(shared), width), np.float32)
        block[owners[part], columns[part] - first] = weights[ids[part]]
        shared += block @ np.sign(block).T
