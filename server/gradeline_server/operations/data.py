"""Tells whether settings lead to existing data, without making any."""

from ..engines import sqlite_path, url_of
from ..settings import Settings


def has_database(settings: Settings) -> bool:
    if settings.database_url:
        return True
    path = sqlite_path(url_of(settings)) if settings.data_dir.is_dir() else None
    return path is not None and path.exists()
