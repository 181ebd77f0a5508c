"""The lines of a source file as HTML. A template would be too slow for thousands of them."""

from collections.abc import Callable
from html import escape
from threading import Lock

from cachetools import LRUCache, cached
from markupsafe import Markup
from pygments.lexer import Lexer

from .anchors import line_anchor
from .highlighting import lexer_for, pieces_by_line
from .listings import GUTTER, Listing, Note
from .report import Comment

CACHE_BYTES = 32_000_000
OVERHEAD_BYTES_PER_LINE = 120

GUTTERS = {
    state: (
        f"line {state}",
        f'<span class="gutter" role="img" aria-label="{label}" title="{label}">{mark}</span>',
    )
    for state, (_, mark, label) in GUTTER.items()
}


def source_html(
    listing: Listing, note_html: Callable[[Note], str], comment_html: Callable[[Comment], str]
) -> Markup:
    def under(number: int) -> list[str]:
        notes, comments = listing.notes.get(number, ()), listing.comments.get(number, ())
        return [*map(note_html, notes), *map(comment_html, comments)]

    commented = {
        number
        for last, comments in listing.comments.items()
        for comment in comments
        for number in range(comment.first_line or 1, last + 1)
    }
    lexer = lexer_for(listing.path) if listing.highlighted else None
    prefix = f"{line_anchor(listing.path)}-L"
    parts = under(0)
    for number, code in enumerate(_highlighted(lexer, tuple(listing.lines)), 1):
        state = listing.coverage.get(number)
        classes, gutter = GUTTERS[state] if state else ("line", "")
        if number in commented:
            classes += " commented"
        parts.append(
            f'<div class="{classes}" id="{prefix}{number}">'
            f'<a href="#{prefix}{number}" tabindex="-1">{number}</a>{gutter}'
            f"<code>{code}</code></div>"
        )
        if number in listing.notes or number in listing.comments:
            parts += under(number)
    return Markup("\n".join(parts))


def _size_bytes(lines: list[str]) -> int:
    """Roughly, with the key, which holds the same lines without their markup."""
    return 2 * sum(map(len, lines)) + OVERHEAD_BYTES_PER_LINE * (len(lines) + 1)


@cached(LRUCache(CACHE_BYTES, getsizeof=_size_bytes), lock=Lock())
def _highlighted(lexer: Lexer | None, lines: tuple[str, ...]) -> list[str]:
    return [
        "".join(
            f'<span class="{kind}">{escape(text, False)}</span>' if kind else escape(text, False)
            for kind, text in pieces
        )
        for pieces in pieces_by_line(lexer, list(lines))
    ]
