"""A submission's tokens, as arrays of numbers."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from gradeline_sdk import Token, Tokeniser
from numpy.typing import NDArray

from .plain import plain_tokeniser
from .sources import is_read_by, kind_of

Hashes: TypeAlias = NDArray[np.uint64]
Mask: TypeAlias = NDArray[np.bool_]

BREAK, NAME, LITERAL, WORD = range(4)
KINDS = {"break": BREAK, "name": NAME, "literal": LITERAL, "word": WORD}
MAX_DISTANCE = 255


@dataclass(frozen=True)
class Stream:
    """Each array has one item for each token. Every file ends with a break."""

    paths: tuple[str, ...]
    file_ends: NDArray[np.intp]
    """The position after each file's last token."""
    kinds: NDArray[np.uint8]
    texts: NDArray[np.uint32]
    """A hash of each token's text."""
    lines: NDArray[np.int32]
    distances: NDArray[np.uint8]
    """For a name, how far back it was last used, or 0. Renaming doesn't change this."""

    def __len__(self) -> int:
        return len(self.kinds)

    def path_at(self, position: int) -> str:
        return self.paths[int(np.searchsorted(self.file_ends, position, side="right"))]


@lru_cache(maxsize=2**16)
def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def stream_of(sources: Mapping[str, str], tokenisers: Sequence[Tokeniser]) -> Stream:
    tokens: list[Token] = []
    file_ends = []
    for path, text in sources.items():
        offered = (each.tokenise for each in tokenisers if is_read_by(path, each))
        tokenise = next(offered, None) or plain_tokeniser(kind_of(path))
        tokens += tokenise(text)
        tokens.append(("break", "", 0))
        file_ends.append(len(tokens))
    kinds = np.array([KINDS[kind] for kind, _, _ in tokens], np.uint8)
    texts = np.array([hashed(text) for _, text, _ in tokens], np.uint32)
    lines = np.array([line for _, _, line in tokens], np.int32)
    return Stream(
        tuple(sources), np.array(file_ends, np.intp), kinds, texts, lines, _distances(kinds, texts)
    )


def _distances(kinds: NDArray[np.uint8], texts: NDArray[np.uint32]) -> NDArray[np.uint8]:
    # A member may be spelt like a variable by chance, and only one of the two be renamed.
    is_member = np.roll((texts == hashed(".")) | (texts == hashed("->")), 1)
    names = np.flatnonzero((kinds == NAME) & ~is_member)
    names = names[np.argsort(texts[names], kind="stable")]
    repeats = texts[names[1:]] == texts[names[:-1]]
    distances = np.zeros(len(kinds), np.uint8)
    distances[names[1:][repeats]] = np.minimum(np.diff(names)[repeats], MAX_DISTANCE)
    return distances
