"""Markdown that users wrote, as HTML that is safe to show."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from . import mathematics

# Without raw HTML, a sentence about List<String> keeps its brackets.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.use(mathematics.mathematics)
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | mathematics.TAGS,
    attributes=nh3.ALLOWED_ATTRIBUTES
    | dict.fromkeys(mathematics.TAGS, mathematics.ATTRIBUTES)
    | {"math": {"display", "tabindex"}},
    # Wide code and tables scroll, which must work by keyboard too.
    set_tag_attribute_values={tag: {"tabindex": "0"} for tag in ("pre", "table")},
)


@lru_cache(maxsize=64)
def to_html(text: str, images_url: str = "") -> Markup:
    """The page has its own title, so an opening title is dropped and later ones are demoted.

    Each of `image_paths` is loaded from under `images_url`.
    """
    tokens = _PARSER.parse(text)
    for image, path in _own_images(tokens):
        image.attrSet("src", images_url + quote(path))
    if tokens and tokens[0].tag == "h1":
        tokens = tokens[3:]
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    return Markup(_CLEANER.clean(_PARSER.renderer.render(tokens, _PARSER.options, {})))


@lru_cache(maxsize=64)
def image_paths(text: str) -> frozenset[str]:
    """Of the files beside the text that it shows as images."""
    return frozenset(path for _, path in _own_images(_PARSER.parse(text)))


def _own_images(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    for image in (each for token in tokens for each in token.children or ()):
        source = str(image.attrGet("src")) if image.type == "image" else ""
        if source and not re.match(r"[a-z][a-z0-9+.-]*:|//", source, re.IGNORECASE):
            path = unquote(re.split("[?#]", source)[0]).replace("\\", "/")
            yield image, posixpath.normpath(f"/{path}").lstrip("/")
