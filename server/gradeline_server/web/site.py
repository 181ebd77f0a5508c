"""The installation that the current request belongs to."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from flask import current_app
from sqlalchemy.orm import Session

from ..database import Database
from ..settings import Settings


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database


def site() -> Site:
    found: Site = current_app.extensions["gradeline"]
    return found


def reading() -> AbstractContextManager[Session]:
    return site().database.read()


def writing() -> AbstractContextManager[Session]:
    """A transaction. Do slow work, such as hashing or unpacking, before it."""
    return site().database.write()
