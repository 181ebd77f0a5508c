"""The report as HTML: a fragment for the web app, or a page that needs no other file."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from gradeline_sdk import Finding
from markupsafe import Markup

from . import sections, wording
from .advice import advice_for
from .anchors import line_anchor
from .listings import GUTTER, Listing, listings_of
from .overview import overview_of
from .report import Comment, Report, ShownAttachment
from .scores import ScoreTable
from .styling import stylesheet

if TYPE_CHECKING:
    from jinja2 import Environment

PAGE_SIGNATURE = '<meta name="generator" content="Gradeline">'


def embedded(attachment: ShownAttachment) -> str:
    """An address that holds the file, with a type that a browser saves and never runs."""
    return f"data:application/octet-stream;base64,{b64encode(attachment.content).decode()}"


def to_html(
    report: Report,
    attachment_url: Callable[[ShownAttachment], str] = embedded,
    *,
    beside: Callable[[Comment | Finding], str] = lambda part: "",
) -> Markup:
    """A fragment with no inline style or script. Its headings start at the second level.

    `beside` gives what goes at the foot of a comment, or of a finding in the code. Comments on
    pages are only listed: the caller draws the pages, with `comment_html`.
    """
    listings = listings_of(report)
    fragment = (
        _templates()
        .get_template("report.html")
        .render(
            report=report,
            overview=overview_of(report),
            advice=advice_for(report),
            sections=sections.sections_of(report),
            listings=listings.values(),
            other_files=sections.some(report.other_files, sections.MAX_OTHER_FILES),
            anchor=partial(_anchor_shown, listings),
            attachment_url=attachment_url,
            beside=beside,
        )
    )
    return Markup(fragment)


def comment_html(comment: Comment, foot: str = "") -> Markup:
    return Markup(_templates().get_template("comment.html").render(comment=comment, foot=foot))


def to_page(report: Report, heading: str) -> str:
    """A whole HTML document, with its styles and attachments inside."""
    return framed(heading, "" if report.title in heading else report.title, to_html(report))


def to_index(table: ScoreTable) -> str:
    """A whole HTML document that lists scores, each with a link to its report."""
    fragment = _templates().get_template("scores.html").render(table=table)
    return framed(table.title, "", Markup(fragment))


def framed(heading: str, subheading: str, content: Markup) -> str:
    """A whole HTML document around a fragment."""
    return (
        _templates()
        .get_template("page.html")
        .render(
            signature=Markup(PAGE_SIGNATURE),
            heading=heading,
            subheading=subheading,
            content=content,
            stylesheet=Markup(stylesheet()),
        )
    )


def _anchor_shown(listings: dict[str, Listing], file: str, line: int | None) -> str:
    """The line's anchor, or else the file's, or nothing if the report doesn't show the file."""
    if file not in listings:
        return ""
    return line_anchor(file, line if line and 0 < line <= len(listings[file].lines) else None)


def _as_text(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return wording.printable(str(value)) if is_text else value


@cache
def _templates() -> "Environment":
    # Imported here because JSON and the terminal need neither Jinja nor Pygments's lexers.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from .html_source import source_html

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        clipped=wording.clipped,
        one_line=wording.one_line,
        points=wording.format_points,
        signed=wording.format_signed,
        size=wording.format_size,
        plural=wording.plural,
    )
    templates.globals.update(
        GUTTER=GUTTER,
        MARKS=sections.MARKS,
        MAX_FRAMES=sections.MAX_PLACES,
        VERDICTS=sections.VERDICTS,
        around_caret=sections.around_caret,
        comment_html=comment_html,
        diff_lines=sections.diff_lines,
        format_lines=wording.format_lines,
        line_anchor=line_anchor,
        place=wording.place,
        source_html=source_html,
    )
    return templates
