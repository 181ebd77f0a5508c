"""Backups. Each is one SQLite file, whichever database it came from or goes to."""

from .restoring import restore
from .saving import back_up

__all__ = ["back_up", "restore"]
