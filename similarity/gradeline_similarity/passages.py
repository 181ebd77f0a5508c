"""Finds the passages of two submissions that match, longest first and none twice."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .evidence import Passage, Place
from .runs import Detail, runs
from .streams import Mask, Stream

SEED_TOKENS = (8, 3, 1)
"""The shorter are tried only if nothing longer matches."""
GAP_TOKENS = 24
SLIGHT_TOKENS = 16
MAX_CANDIDATES = 8
"""Of the places where a much repeated run could match."""
MAX_PASSAGES = 100


@dataclass
class _Match:
    a: int
    b: int
    a_end: int
    b_end: int
    tokens: int


def passages_of(a: Stream, a_usable: Mask, b: Stream, b_usable: Mask) -> list[Passage]:
    for seed in SEED_TOKENS:
        chains = _chains(_starts(a, a_usable, seed), _starts(b, b_usable, seed), seed)
        if tiles := _tiles(chains, len(a), len(b), seed):
            break
    matches = sorted(_joined(tiles, a, b), key=lambda match: -match.tokens)
    weighty = [match for match in matches if match.tokens >= SLIGHT_TOKENS] or matches
    return [
        Passage(
            a=_place(a, each.a, each.a_end), b=_place(b, each.b, each.b_end), tokens=each.tokens
        )
        for each in weighty[:MAX_PASSAGES]
    ]


def _starts(stream: Stream, usable: Mask, seed: int) -> dict[int, list[int]]:
    hashes, full = runs(stream, Detail.SHAPE, seed, usable)
    starts = defaultdict(list)
    for position, run in zip(np.flatnonzero(full).tolist(), hashes[full].tolist(), strict=True):
        starts[run].append(position)
    return starts


def _chains(
    a: dict[int, list[int]], b: dict[int, list[int]], seed: int
) -> Iterator[tuple[int, int, int]]:
    """Each longest stretch of matching seeds: minus its length, and where it starts in each."""
    seeds = set()
    for run in a.keys() & b.keys():
        for rank, i in enumerate(a[run]):
            first = max(0, min(rank - MAX_CANDIDATES // 2, len(b[run]) - MAX_CANDIDATES))
            seeds.update([(i, j) for j in b[run][first : first + MAX_CANDIDATES]])
    for i, j in seeds:
        if (i - 1, j - 1) not in seeds:
            count = 1
            while (i + count, j + count) in seeds:
                count += 1
            yield 1 - count - seed, i, j


def _tiles(
    chains: Iterator[tuple[int, int, int]], a_size: int, b_size: int, seed: int
) -> list[_Match]:
    waiting, tiles = sorted(chains), []
    a_taken, b_taken = bytearray(a_size), bytearray(b_size)
    while waiting:
        minus_length, i, j = heapq.heappop(waiting)
        length = -minus_length
        ours, theirs = a_taken[i : i + length], b_taken[j : j + length]
        if 1 not in ours and 1 not in theirs:
            a_taken[i : i + length] = b_taken[j : j + length] = b"\1" * length
            tiles.append(_Match(i, j, i + length, j + length, length))
        elif 0 in ours and 0 in theirs:
            for free in bytes(map(max, ours, theirs)).split(b"\1"):
                if len(free) >= seed:
                    heapq.heappush(waiting, (-len(free), i, j))
                i, j = i + len(free) + 1, j + len(free) + 1
    return tiles


def _joined(tiles: list[_Match], a: Stream, b: Stream) -> list[_Match]:
    """Tiles that only a small edit parts are one passage."""
    matches: list[_Match] = []
    for tile in sorted(tiles, key=lambda tile: tile.a):
        last = matches[-1] if matches else None
        if (
            last
            and tile.a - last.a_end <= GAP_TOKENS
            and 0 <= tile.b - last.b_end <= GAP_TOKENS
            and (a.path_at(last.a), b.path_at(last.b)) == (a.path_at(tile.a), b.path_at(tile.b))
        ):
            last.a_end, last.b_end, last.tokens = tile.a_end, tile.b_end, last.tokens + tile.tokens
        else:
            matches.append(tile)
    return matches


def _place(stream: Stream, start: int, end: int) -> Place:
    lines = stream.lines[start:end]
    return Place(
        path=stream.path_at(start), first_line=int(lines.min()), last_line=int(lines.max())
    )
