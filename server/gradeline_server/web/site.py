"""The installation that the current request belongs to."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from flask import current_app, g, has_request_context, request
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
    """A page keeps one connection. An upload doesn't, as hundreds may wait to write."""
    database = site().database
    if not has_request_context() or request.method != "GET":
        return database.read()
    if "connection" not in g:
        g.connection = database.connect_to_read()
    return database.read(g.connection)


def end_reading(_error: BaseException | None) -> None:
    if connection := g.pop("connection", None):
        connection.close()


def writing() -> AbstractContextManager[Session]:
    """A transaction. Do slow work, such as hashing or unpacking, before it."""
    return site().database.write()
