"""Scores every pair by the runs of tokens that it shares, the rare ones counting for most."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .runs import Detail, distinct, joined, runs
from .streams import Hashes, Mask, Stream, hashed

Scores: TypeAlias = NDArray[np.float32]

VIEWS = (
    # Detail, length, weight, and whether a run may go on into the next statement.
    (Detail.VALUES, 1, 64, False),
    (Detail.VALUES, 2, 32, False),
    (Detail.SHAPE, 4, 4, False),
    (Detail.SHAPE, 8, 1, True),
)
"""Short runs outlast rewriting. A long program has few that are rare, so there long runs decide."""
UNSEEN_SUBMISSIONS = 4
"""Added to the class's size, so that what a whole tiny class shares still has weight."""
PADDING_SHARE = 0.1
"""How much the longer submission's extra length counts against a pair."""
DENSE_SHARE = 1 / 32
"""Runs that more of the class has than this are quicker to count by multiplying matrices."""
DENSE_CELLS = 4_000_000


def runs_in(stream: Stream, usable: Mask) -> list[Hashes]:
    """The distinct runs of each view."""
    in_statement = usable & (stream.texts != hashed(";"))
    return [
        distinct(runs(stream, detail, length, mask)[0][mask])
        for detail, length, _, goes_on in VIEWS
        for mask in [usable if goes_on else in_statement]
    ]


def scores_of(held: Sequence[Sequence[Hashes]]) -> Scores:
    """A symmetric matrix, from each submission's runs."""
    shared = np.zeros((len(held), len(held)), np.float32)
    sizes = np.zeros(len(held))
    class_size = sum(len(views[0]) > 0 for views in held)
    for view, (_, _, weight, _) in enumerate(VIEWS):
        hashes = joined(views[view] for views in held)
        order = np.argsort(hashes, kind="stable")
        owners = np.repeat(np.arange(len(held)), [len(views[view]) for views in held])[order]
        _, ids, counts = np.unique(hashes[order], return_inverse=True, return_counts=True)
        rarity = np.log((class_size + UNSEEN_SUBMISSIONS) / np.maximum(counts, 2))
        weights = (weight * rarity).astype(np.float32)
        sizes += np.bincount(owners, weights[ids], len(held))
        is_dense = counts > max(2, DENSE_SHARE * len(held))
        _add_sparse(shared, owners, ids, weights, (~is_dense & (counts > 1))[ids])
        _add_dense(shared, owners, ids, weights, is_dense)
    for row, size in enumerate(sizes):
        whole = np.minimum(size, sizes[row:]) + PADDING_SHARE * abs(size - sizes[row:])
        shared[row, row:] = np.minimum(shared[row, row:] / np.maximum(whole, 1e-9), 1)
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
        block[owners[part], columns[part] - first] = np.sqrt(weights[ids[part]])
        shared += block @ block.T
