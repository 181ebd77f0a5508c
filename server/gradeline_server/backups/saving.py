"""Makes a backup of a server that may be running."""

import os
import tempfile
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, Table, create_engine

from ..database import storage_errors, utc_now
from ..engines import LOCK_WAIT_SECONDS, make_engine, sqlite_path, sqlite_url, url_of
from ..errors import SetupError
from ..migrations import revision_of, upgrade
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


def back_up(settings: Settings, path: Path) -> tuple[Path, int]:
    """Gives the file, which appears only once it is whole, and the number of submissions in it."""
    if path.is_dir():
        path /= f"gradeline-{utc_now():%Y%m%d-%H%M%S}Z.backup"
    if path.exists():
        raise SetupError(f"{path} exists already, and a backup never replaces a file.")
    source, revision = _open(settings)
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".gradeline-unfinished-", dir=path.parent)
    except OSError as error:
        raise SetupError(f"{path} can't be written: {error.strerror}.") from None
    with scratch, storage_errors():
        draft = Path(scratch.name) / "backup"
        draft.touch(mode=0o600)
        engine = create_engine(
            sqlite_url(draft), poolclass=NullPool, connect_args={"timeout": LOCK_WAIT_SECONDS}
        )
        with engine.connect() as target:
            # An unfinished draft is thrown away, so it needs no journal.
            target.exec_driver_sql("PRAGMA journal_mode = OFF")
            target.exec_driver_sql("PRAGMA synchronous = OFF")
            upgrade(target, revision)
            SECRETS.create(target)
            # An operator who keeps the key apart gets backups whose sealed secrets are useless.
            if not settings.given_secret_key:
                target.execute(SECRETS.insert().values(secret_key=settings.secret_key))
            target.commit()
            submissions = _copy(source, target)
        source.dispose()
        _sync(draft)
        draft.rename(path)
        _sync(path.parent)
    return path, submissions


def _open(settings: Settings) -> tuple[Engine, str]:
    """Changes nothing, so that a backup made just before an upgrade suits the old version."""
    if not settings.database_url and not settings.data_dir.is_dir():
        raise SetupError(f"There is no data in {settings.data_dir}. Name the folder with --data.")
    url = url_of(settings)
    file = sqlite_path(url)
    if file is None or file.exists():
        engine = make_engine(url)
        with storage_errors(), engine.connect() as connection:
            if revision := revision_of(connection):
                return engine, revision
    raise SetupError(
        f"There is no data in {file or url.database}. Check --data and GRADELINE_DATABASE_URL."
    )


def _copy(source: Engine, target: Connection) -> int:
    """Blobs never change or go, so only the small tables need to be from a single moment."""
    tables = tables_in(target)
    blobs = tables.pop("blobs")
    if file := sqlite_path(source.url):
        _snapshot_sqlite(file, target, list(tables.values()))
    else:
        _snapshot_postgresql(source, target, list(tables.values()))
    with source.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for rows in blob_batches(connection, blobs):
            insert(target, blobs, rows)
    target.commit()
    return count(target, tables["submissions"])


def _snapshot_sqlite(file: Path, target: Connection, tables: list[Table]) -> None:
    """Writers wait while this reads, so SQLite does the copying by itself."""
    target.exec_driver_sql("ATTACH DATABASE ? AS live", (str(file),))
    target.exec_driver_sql("BEGIN")
    for table in tables:
        copy_attached(target, "live", table)
    target.commit()
    target.exec_driver_sql("DETACH DATABASE live")


def _snapshot_postgresql(source: Engine, target: Connection, tables: list[Table]) -> None:
    with source.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        use_utc(connection)
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        live = tables_in(connection)
        for table in tables:
            for rows in row_batches(connection, live[table.name]):
                insert(target, table, rows)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
