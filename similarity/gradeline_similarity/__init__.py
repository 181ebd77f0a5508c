"""Compares token streams, and shows what matches.

`gradeline_similarity.comparison` does the comparing. It is imported apart, because it loads numpy.
"""

from .clusters import clusters_of
from .evidence import CAUTION, CLUSTERED_FROM, LISTED_FROM, Pair, Passage, Place, percent
from .html import Side, passages_html, render

__all__ = [
    "CAUTION",
    "CLUSTERED_FROM",
    "LISTED_FROM",
    "Pair",
    "Passage",
    "Place",
    "Side",
    "clusters_of",
    "passages_html",
    "percent",
    "render",
]
