"""Brings a database's schema up to date, with Alembic."""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, MetaData, inspect, text
from sqlalchemy.exc import DBAPIError

from ..database import Base
from ..engines import begin_write
from ..errors import SetupError

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).parent


@cache
def revisions() -> list[str]:
    """Oldest first. Read from the files' names, so that a usual start never imports Alembic."""
    return sorted(path.name.split("_")[0] for path in FOLDER.glob("versions/[0-9]*.py"))


@cache
def all_tables() -> MetaData:
    """Imports every feature's models, so that keys between their tables resolve."""
    root = FOLDER.parent
    importlib.import_module(f"{root.name}.blobs")
    for path in sorted(root.glob("*/models.py")):
        importlib.import_module(f"{root.name}.{path.parent.name}.models")
    return Base.metadata


def migrate(engine: Engine) -> None:
    """Safe when several processes start at once: one does the work, and all of it or none."""
    all_tables()
    try:
        with engine.connect() as connection:
            if revision_of(connection) == revisions()[-1]:
                return
        with engine.connect() as connection:
            begin_change(connection)
            upgrade(connection, revisions()[-1])
            connection.commit()
    except DBAPIError as error:
        name = engine.url.database
        raise SetupError(f"The database {name} can't be opened: {error.orig}") from error


def begin_change(connection: Connection) -> None:
    """Begins a write that may alter tables, on a connection that is then never used again."""
    connection.detach()
    if connection.dialect.name == "sqlite":
        # SQLite alters a table by copying it, which its foreign keys would forbid.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
    else:
        connection.exec_driver_sql("SET lock_timeout = 0")
        connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
    begin_write(connection)


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. One that a newer Gradeline wrote is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in revisions():
        raise SetupError(
            f"This data was written by a newer version of Gradeline (schema {revision}; this "
            f"version knows up to {revisions()[-1]}). Upgrade Gradeline. Nothing was changed."
        )
    return revision


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command

    if revision_of(connection) != revision:
        command.upgrade(alembic_config(connection), revision)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config
