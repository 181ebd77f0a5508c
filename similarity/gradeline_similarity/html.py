"""Matching passages side by side, for the web app and for reports on disk.

Their styles are among the report's, in `gradeline_feedback`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from .evidence import CAUTION, CLUSTERED_FROM, LISTED_FROM, Passage, Place, percent

if TYPE_CHECKING:
    from jinja2 import Environment

CONTEXT_LINES = 2
MAX_LINE_CHARACTERS = 400
MAX_PAGE_LINES = 3000


@dataclass(frozen=True)
class Side:
    """One submission of a pair."""

    name: str
    sources: Mapping[str, str]
    shown_paths: Mapping[str, str] = field(default_factory=dict)
    """For those that are shown under another name."""


class Excerpt(NamedTuple):
    name: str
    path: str
    place: Place
    lines: list[tuple[int, str]]


def passages_html(
    passages: Sequence[Passage], a: Side, b: Side, highlight: Callable[[str, list[str]], list[str]]
) -> Markup:
    """`highlight` turns a path and that file's lines into HTML."""
    room = MAX_PAGE_LINES

    @cache
    def lines_of(is_a: bool, path: str) -> list[str]:
        lines = (a if is_a else b).sources[path].rstrip("\n").split("\n")
        return highlight(path, [_clipped(line) for line in lines])

    def excerpt(side: Side, place: Place) -> Excerpt:
        first = max(1, place.first_line - CONTEXT_LINES)
        last = min(place.last_line + CONTEXT_LINES, first + MAX_PAGE_LINES // 2)
        lines = map(Markup, lines_of(side is a, place.path)[first - 1 : last])
        path = side.shown_paths.get(place.path, place.path)
        return Excerpt(side.name, path, place, list(enumerate(lines, first)))

    shown = []
    for passage in passages:
        shown.append((passage.tokens, excerpts := (excerpt(a, passage.a), excerpt(b, passage.b))))
        if (room := room - sum(len(each.lines) for each in excerpts)) < 0:
            break
    return render("passages.html", shown=shown, left_out=len(passages) - len(shown))


def _clipped(line: str) -> str:
    return line if len(line) <= MAX_LINE_CHARACTERS else f"{line[:MAX_LINE_CHARACTERS]}…"


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates().get_template(template).render(**values))


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=percent)
    templates.globals.update(
        CAUTION=CAUTION, CLUSTERED_FROM=CLUSTERED_FROM, LISTED_FROM=LISTED_FROM
    )
    return templates
