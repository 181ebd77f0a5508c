"""Reads the files that learning management systems and registrars export."""

from .rosters import Roster, Skipped, Student, read_roster
from .sheets import MAX_TABLE_BYTES, UnreadableTable

__all__ = ["MAX_TABLE_BYTES", "Roster", "Skipped", "Student", "UnreadableTable", "read_roster"]
