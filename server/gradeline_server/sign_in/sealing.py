"""Seals the secrets of methods that an older version stored in the clear."""

from ..database import Database
from ..vault import is_in_the_clear
from .registry import secrets_of
from .services import outside_methods


def seal_stored(database: Database) -> None:
    with database.write() as session:
        for method in outside_methods(session):
            method.options = method.options | {
                name: database.vault.seal(stored)
                for name, stored in secrets_of(method).items()
                if is_in_the_clear(stored)
            }
