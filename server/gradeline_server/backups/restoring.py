"""Brings a backup into an empty database: all of it, or none."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import (
    URL,
    Connection,
    ForeignKeyConstraint,
    MetaData,
    NullPool,
    Table,
    create_engine,
    func,
    inspect,
    select,
)
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError
from sqlalchemy.schema import AddConstraint, DropConstraint

from ..database import storage_errors
from ..engines import make_engine, url_of
from ..errors import SetupError
from ..migrations import all_tables, begin_change, revision_of, revisions, upgrade
from ..settings import Settings
from .copying import (
    SECRETS,
    blob_batches,
    copy_attached,
    count,
    insert,
    row_batches,
    tables_in,
    use_utc,
)


def restore(settings: Settings, path: Path) -> int:
    """Gives the number of submissions."""
    with _opened(path) as (backup, revision), settings.exclusive_use(), storage_errors():
        with make_engine(url_of(settings)).connect() as target:
            begin_change(target)
            use_utc(target)
            _clear_unused(target)
            upgrade(target, revision)
            try:
                submissions = _copy(path, backup, target)
            except (DataError, IntegrityError) as error:
                raise SetupError(f"The database refused the backup: {error.orig}") from error
            upgrade(target, revisions()[-1])
            target.commit()
        if key := backup.scalar(select(SECRETS)):
            settings.keep_secret_key(key)
    return submissions


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Connection, str]]:
    name = f"file:{quote(bytes(path.absolute()))}"
    url = URL.create("sqlite", database=name, query={"uri": "true", "immutable": "1", "mode": "ro"})
    unusable = SetupError(f"{path} is not a Gradeline backup, or is damaged. Nothing was changed.")
    with create_engine(url, poolclass=NullPool).connect() as backup:
        try:
            revision = revision_of(backup)
            if revision is None or not inspect(backup).has_table(SECRETS.name):
                raise unusable
            if backup.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
                raise unusable
            for rows in blob_batches(backup, tables_in(backup)["blobs"]):
                for row in rows:
                    if hashlib.sha256(zlib.decompress(row.compressed)).hexdigest() != row.digest:
                        raise unusable
        except (DatabaseError, zlib.error) as error:
            raise unusable from error
        yield backup, revision


def _clear_unused(target: Connection) -> None:
    """A server that was started once, and never used, left tables that may go."""
    if revision_of(target) is None:
        return
    own = [table for name, table in tables_in(target).items() if name in all_tables().tables]
    if any(count(target, table) for table in own):
        raise SetupError(
            "The database already holds data, and a restore never overwrites any. "
            "Restore into a new folder with --data, or into an empty PostgreSQL database."
        )
    names = {*all_tables().tables, "alembic_version"}
    unused = MetaData()
    unused.reflect(target, only=lambda name, _: name in names)
    _drop_keys(target, unused.tables.values())
    for table in unused.tables.values():
        table.drop(target)


def _copy(path: Path, backup: Connection, target: Connection) -> int:
    saved, tables = tables_in(backup), tables_in(target)
    keys = _drop_keys(target, [tables[name] for name in saved])
    if is_sqlite := target.dialect.name == "sqlite":
        target.exec_driver_sql(
            "ATTACH DATABASE CAST(? AS TEXT) AS saved", (bytes(path.absolute()),)
        )
    for name, table in saved.items():
        if is_sqlite:
            copy_attached(target, "saved", tables[name])
            continue
        for rows in (blob_batches if name == "blobs" else row_batches)(backup, table):
            insert(target, tables[name], rows)
        _continue_ids(target, tables[name])
    for key in keys:
        target.execute(AddConstraint(key))
    return count(target, tables["submissions"])


def _drop_keys(target: Connection, tables: Iterable[Table]) -> list[ForeignKeyConstraint]:
    """Some tables refer to each other, so no order satisfies their keys. SQLite's are off."""
    is_enforced = target.dialect.name == "postgresql"
    keys = [key for table in tables for key in table.foreign_key_constraints if is_enforced]
    for key in keys:
        target.execute(DropConstraint(key))
    return keys


def _continue_ids(target: Connection, table: Table) -> None:
    column = table.autoincrement_column
    if target.dialect.name == "postgresql" and column is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        target.execute(select(func.setval(sequence, func.max(column))))
