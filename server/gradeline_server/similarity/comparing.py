"""The process that compares, so that the worker's own stays quick and small.

It reads pickles from its parent: the base, the groups to leave out, and then each submission.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gradeline_pipeline import installed_tokenisers
from gradeline_similarity import CLUSTERED_FROM, clusters_of
from gradeline_similarity.comparison import Comparison


def _received() -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


def main() -> None:
    received = _received()
    base, apart = next(received), next(received)
    comparison = Comparison(received, installed_tokenisers(), base)
    for group in apart:
        comparison.leave_out(group)
    pairs = [
        {
            "a_id": int(pair.a),
            "b_id": int(pair.b),
            "rank": rank,
            "similarity": pair.similarity,
            "passages": [each.model_dump() for each in comparison.passages(pair)],
        }
        for rank, pair in enumerate(comparison.closest(), 1)
    ]
    clusters = clusters_of(comparison.pairs(CLUSTERED_FROM))
    cluster_of = {name: number for number, names in enumerate(clusters, 1) for name in names}
    submissions = [
        {
            "submission_id": int(name),
            "cluster": cluster_of.get(name),
            "note": comparison.notes.get(name),
        }
        for name in comparison.names
    ]
    pickle.dump((submissions, pairs), sys.stdout.buffer)


if __name__ == "__main__":
    main()
