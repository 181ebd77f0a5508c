"""Reads the files that learning management systems and registrars export."""

from .downloads import Download, LeftOut, Lms, UnreadableDownload, Work, read_download
from .downloads.pieces import Author
from .feedback_files import HOW_TO_RETURN, feedback_file
from .gradebooks import Filled, Gradebook, GradebookRow, name_key
from .rosters import Roster, Skipped, Student, read_roster
from .sheets import MAX_TABLE_BYTES, UnreadableTable

__all__ = [
    "HOW_TO_RETURN",
    "MAX_TABLE_BYTES",
    "Author",
    "Download",
    "Filled",
    "Gradebook",
    "GradebookRow",
    "LeftOut",
    "Lms",
    "Roster",
    "Skipped",
    "Student",
    "UnreadableDownload",
    "UnreadableTable",
    "Work",
    "feedback_file",
    "name_key",
    "read_download",
    "read_roster",
]
