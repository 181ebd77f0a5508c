"""Lines of source as highlighted HTML, which is kept for the next reader."""

from collections.abc import Iterable
from html import escape
from threading import Lock

from cachetools import LRUCache, cached
from pygments.lexer import Lexer

from .highlighting import lexer_for, pieces_by_line
from .wording import printable

CACHE_BYTES = 32_000_000
OVERHEAD_BYTES_PER_LINE = 120


def file_html(path: str, lines: Iterable[str]) -> list[str]:
    return highlighted(lexer_for(path), tuple(map(printable, lines)))


def _size_bytes(lines: list[str]) -> int:
    """Roughly, with the key, which holds the same lines without their markup."""
    return 2 * sum(map(len, lines)) + OVERHEAD_BYTES_PER_LINE * (len(lines) + 1)


@cached(LRUCache(CACHE_BYTES, getsizeof=_size_bytes), lock=Lock())
def highlighted(lexer: Lexer | None, lines: tuple[str, ...]) -> list[str]:
    return [
        "".join(
            f'<span class="{kind}">{escape(text, False)}</span>' if kind else escape(text, False)
            for kind, text in pieces
        )
        for pieces in pieces_by_line(lexer, list(lines))
    ]
