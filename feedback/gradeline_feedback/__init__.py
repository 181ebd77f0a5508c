"""Filters a result for its reader, and renders the report as JSON, HTML or terminal text."""

from .filtering import Reader, report_for, score_visibility, visible_score
from .report import Report, to_json
from .styling import stylesheet

__all__ = [
    "Reader",
    "Report",
    "report_for",
    "score_visibility",
    "stylesheet",
    "to_json",
    "visible_score",
]
