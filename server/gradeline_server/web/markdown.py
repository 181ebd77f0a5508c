"""Markdown that users wrote, as HTML that is safe to show."""

from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

# Without raw HTML, a sentence about List<String> keeps its brackets.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@lru_cache(maxsize=64)
def to_html(text: str) -> Markup:
    """The page has its own title, so an opening title is dropped and later ones are demoted."""
    tokens = _PARSER.parse(text)
    if tokens and tokens[0].tag == "h1":
        tokens = tokens[3:]
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    # Wide code and tables scroll, which must work by keyboard too.
    scrolling = {tag: {"tabindex": "0"} for tag in ("pre", "table")}
    return Markup(nh3.clean(html, set_tag_attribute_values=scrolling))
