"""Filters a result for its reader, and renders the report as JSON or HTML.

`gradeline_feedback.terminal` renders it as text. It is imported apart, because it loads rich.
"""

from .anchors import line_anchor
from .filtering import Reader, report_for, score_visibility, visible_score
from .pages import PAGE_SIGNATURE, to_html, to_index, to_page
from .report import Report, ShownAttachment, to_json
from .scores import ScoreTable
from .styling import stylesheet
from .wording import format_percent, format_points, printable

__all__ = [
    "PAGE_SIGNATURE",
    "Reader",
    "Report",
    "ScoreTable",
    "ShownAttachment",
    "format_percent",
    "format_points",
    "line_anchor",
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
