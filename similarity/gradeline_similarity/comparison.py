"""Compares named sets of files, each with every other."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median

import numpy as np
from gradeline_sdk import Files, Tokeniser

from .evidence import CLUSTERED_FROM, LISTED_FROM, Pair, Passage
from .given import Base, without_common
from .passages import passages_of
from .runs import among, is_code
from .scoring import runs_in, scores_of
from .sources import MAX_FILE_BYTES, candidates, chosen, is_offered, kind_of, texts_of
from .streams import stream_of

MIN_LISTED = 100
"""So many pairs are listed, or as many as there are submissions if that is more."""
TELLING_TOKENS = 20
"""Fewer than these, added to code that doesn't count, are alike by chance too often."""
DIGITS = 4


class Comparison:
    def __init__(
        self,
        submissions: Iterable[tuple[str, Files]],
        tokenisers: Sequence[Tokeniser],
        base: Files | None = None,
    ) -> None:
        """The submissions are read one at a time. Code in `base` doesn't count."""
        files = chosen(
            {name: candidates(each, tokenisers) for name, each in submissions}, tokenisers
        )
        self.names = list(files)
        self.sources = {name: texts_of(each) for name, each in files.items()}
        """The files that were compared."""
        self._index = {name: index for index, name in enumerate(self.names)}
        self._streams = [stream_of(each, tokenisers) for each in self.sources.values()]

        kinds = {kind_of(path) for each in files.values() for path in each}
        handed_out = {
            path: content
            for path, content in (base or {}).items()
            if kind_of(path) in kinds or is_offered(path, tokenisers)
            if len(content) <= MAX_FILE_BYTES
        }
        given = stream_of(texts_of(handed_out), tokenisers)
        self._usable = without_common(self._streams, [*map(Base(given).rest_of, self._streams)])

        own_tokens = np.array([mask.sum() for mask in self._usable])
        given_runs = runs_in(given, is_code(given))
        self._scores = scores_of(
            [
                [own[~among(own, theirs)] for own, theirs in zip(views, given_runs, strict=True)]
                for views in map(runs_in, self._streams, self._usable)
            ],
            median([tokens for tokens in own_tokens.tolist() if tokens] or [0]),
        )
        needed = np.clip([is_code(each).sum() for each in self._streams], 1, TELLING_TOKENS)
        for row, trust in enumerate(trusts := np.minimum(own_tokens / needed, 1)):
            self._scores[row] *= np.minimum(trust, trusts)
        self.notes = {
            name: note
            for name, tokens in zip(self.names, own_tokens, strict=True)
            if (note := _note(files[name], tokens))
        }
        """For each submission that was not compared in full, why."""
        self._counts = np.triu(np.ones(self._scores.shape, np.bool_), 1)

    def leave_out(self, group: Collection[str]) -> None:
        """No pair within the group is reported: they are one person's, or all from the past."""
        indexes = [self._index[name] for name in group if name in self._index]
        self._counts[np.ix_(indexes, indexes)] = False

    def pairs(self, at_least: float = 0) -> Iterator[Pair]:
        """The most alike first. In each, `a` was given before `b`."""
        firsts, seconds = np.nonzero(self._counts & (self._scores >= at_least - 10**-DIGITS / 2))
        scores = self._scores[firsts, seconds].astype(np.float64).round(DIGITS)
        for at in np.argsort(-scores, kind="stable"):
            yield Pair(self.names[firsts[at]], self.names[seconds[at]], float(scores[at]))

    def closest(self) -> list[Pair]:
        """Those worth a look. A large ring doesn't crowd out anyone else's closest pair."""
        ranked = self.pairs(LISTED_FROM)
        listed = list(islice(ranked, max(MIN_LISTED, len(self.names))))
        seen = {name for pair in listed for name in pair[:2]}
        for pair in ranked:
            if pair.similarity < CLUSTERED_FROM:
                break
            if not seen.issuperset(pair[:2]):
                seen.update(pair[:2])
                listed.append(pair)
        return listed

    def passages(self, pair: Pair) -> list[Passage]:
        a, b = self._index[pair.a], self._index[pair.b]
        return passages_of(self._streams[a], self._usable[a], self._streams[b], self._usable[b])


def _note(files: Files, own_tokens: int) -> str | None:
    if too_large := [path for path, content in files.items() if not content]:
        more = f" and {len(too_large) - 1} more" if len(too_large) > 1 else ""
        return f"Too large to compare: {too_large[0]}{more}."
    if not files:
        return "It has no source files."
    return None if own_tokens else "It has no code but what was handed out or most others have."
