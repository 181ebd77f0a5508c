"""Filters a result for its reader, and renders the report as JSON or HTML.

`gradeline_feedback.terminal` renders it as text. It is imported apart, because it loads rich.
"""

from .anchors import line_anchor
from .filtering import Reader, report_for, score_visibility, visible_score
from .pages import PAGE_SIGNATURE, comment_html, framed, to_html, to_index, to_page
from .report import Comment, Report, Review, ReviewLine, ShownAttachment, to_json
from .scores import ScoreTable
from .styling import stylesheet
from .wording import format_percent, format_points, format_signed, plural, printable

__all__ = [
    "PAGE_SIGNATURE",
    "Comment",
    "Reader",
    "Report",
    "Review",
    "ReviewLine",
    "ScoreTable",
    "ShownAttachment",
    "comment_html",
    "format_percent",
    "format_points",
    "format_signed",
    "framed",
    "line_anchor",
    "plural",
    "printable",
    "report_for",
    "score_visibility",
    "stylesheet",
    "to_html",
    "to_index",
    "to_json",
    "to_page",
    "visible_score",
]
