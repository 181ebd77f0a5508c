"""The lines of a source file as HTML. A template would be too slow for thousands of them."""

from collections.abc import Callable

from markupsafe import Markup

from .anchors import line_anchor
from .highlighting import lexer_for
from .html_lines import highlighted
from .listings import GUTTER, Listing, Note
from .report import Comment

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
    for number, code in enumerate(highlighted(lexer, tuple(listing.lines)), 1):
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
