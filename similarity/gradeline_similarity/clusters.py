"""Groups the submissions that close pairs link."""

from collections.abc import Iterable

from .evidence import CLUSTERED_FROM, Pair

MIN_MEMBERS = 3


def clusters_of(pairs: Iterable[Pair]) -> list[list[str]]:
    """In the order of their first pairs."""
    cluster_of: dict[str, list[str]] = {}
    for pair in pairs:
        if pair.similarity < CLUSTERED_FROM:
            continue
        ours, theirs = (cluster_of.setdefault(name, [name]) for name in (pair.a, pair.b))
        if ours is not theirs:
            smaller, larger = sorted((theirs, ours), key=len)
            larger += smaller
            cluster_of.update(dict.fromkeys(smaller, larger))
    distinct = {id(cluster): cluster for cluster in cluster_of.values()}
    return [sorted(cluster) for cluster in distinct.values() if len(cluster) >= MIN_MEMBERS]
