"""All that differs between SQLite and PostgreSQL in connecting and in taking turns to write."""

import sqlite3
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from .errors import SetupError
from .settings import Settings

LOCK_WAIT_SECONDS = 30
TURN_POLL_SECONDS = 0.004
SILENCE_SECONDS = 10
"""How long either end of a connection to PostgreSQL waits for a host that has gone."""
WRITE_LOCK_KEY = int.from_bytes(b"grade")

# Older versions have a rare race that loses commits in WAL mode.
JOURNAL_MODE = "WAL" if sqlite3.sqlite_version_info >= (3, 51, 3) else "TRUNCATE"


def url_of(settings: Settings) -> URL:
    if not settings.database_url:
        return sqlite_url(settings.private_path("gradeline.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise SetupError(
        "GRADELINE_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE "
        "or sqlite:////PATH/TO/FILE."
    )


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def sqlite_path(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def make_engine(url: URL) -> Engine:
    path = sqlite_path(url)
    return _postgresql_engine(url) if path is None else _sqlite_engine(url, path)


def turn_among_processes(url: URL) -> AbstractContextManager[object]:
    """To hold around a write. SQLite would wait ever longer between tries, and let others pass."""
    if path := sqlite_path(url):
        return FileLock(f"{path}.turn", timeout=LOCK_WAIT_SECONDS, poll_interval=TURN_POLL_SECONDS)
    return nullcontext()


def begin_write(connection: Connection) -> None:
    """Waits until no other transaction writes, and keeps it so until this one ends."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITE_LOCK_KEY})")


def _sqlite_engine(url: URL, path: Path) -> Engine:
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise SetupError(f"The database {path} can't be made: {error.strerror}.") from None
    # A new connection has to parse the schema, and the one used last has most pages at hand.
    pool = {"pool_size": 12, "max_overflow": -1, "pool_use_lifo": True}
    arguments = {"timeout": LOCK_WAIT_SECONDS}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, **pool)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone()[0].upper() != JOURNAL_MODE:
            # Of two connections that switch to WAL at once, SQLite fails one without waiting.
            with FileLock(f"{path}.lock") if JOURNAL_MODE == "WAL" else nullcontext():
                connection.execute(f"PRAGMA journal_mode = {JOURNAL_MODE}")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    # A host that is cut off while it has its turn to write must lose that turn soon.
    session_settings = {
        "synchronous_commit": "on",
        "lock_timeout": f"{LOCK_WAIT_SECONDS}s",
        "idle_in_transaction_session_timeout": f"{SILENCE_SECONDS}s",
        "tcp_keepalives_idle": SILENCE_SECONDS // 2,
        "tcp_keepalives_interval": 1,
        "tcp_user_timeout": SILENCE_SECONDS * 1000,
        # Pages read a few thousand rows by index. The defaults suit long scans of spinning disks.
        "random_page_cost": 1.1,
        "jit": "off",
        "max_parallel_workers_per_gather": 0,
    }
    options = [f"-c {name}={value}" for name, value in session_settings.items()]
    arguments = {
        "application_name": "gradeline",
        "client_encoding": "utf8",
        "connect_timeout": 5,
        "keepalives_idle": SILENCE_SECONDS // 2,
        "keepalives_interval": 1,
        "tcp_user_timeout": SILENCE_SECONDS * 1000,
        "options": " ".join([*options, *url.normalized_query.get("options", ())]),
    }
    # More than a web process has threads, or each could hold one and wait for a second.
    pool = {"pool_size": 8, "max_overflow": 22, "pool_pre_ping": True}
    return create_engine(url, connect_args=arguments, hide_parameters=True, **pool)
