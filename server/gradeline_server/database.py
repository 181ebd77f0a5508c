"""Sessions on SQLite or PostgreSQL, which behave alike on both."""

import errno
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, ClassVar

from filelock import Timeout as TurnTimeout
from sqlalchemy import (
    Connection,
    DateTime,
    Dialect,
    Executable,
    MetaData,
    TypeDecorator,
    bindparam,
    func,
    select,
)
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import DeclarativeBase, Session

from .engines import LOCK_WAIT_SECONDS, begin_write, make_engine, turn_among_processes, url_of
from .errors import StorageFull, StorageUnavailable
from .jobs.doorbell import Doorbell
from .settings import Settings
from .vault import Vault

POSTGRESQL_DISK_FULL = "53100"


class UtcDateTime(TypeDecorator[datetime]):
    """Takes times that have a zone, and gives them back in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A stored time needs a zone")
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {datetime: UtcDateTime}


def utc_now() -> datetime:
    return datetime.now(UTC)


def storable(text: str) -> str:
    """A program's output without what PostgreSQL's text can't hold."""
    return text.encode(errors="replace").decode().replace("\0", "?")


def database_time(session: Session) -> datetime:
    """The one clock that all hosts share."""
    if session.get_bind().dialect.name == "sqlite":
        return utc_now()
    return session.execute(select(func.clock_timestamp(type_=UtcDateTime))).scalar_one()


def fetch(session: Session, query: Executable, **values: Any) -> Sequence[Any]:
    """The rows of a query for plain columns, without the cost of the ORM."""
    if session.autoflush:
        session.flush()
    return session.connection().execute(query, values).all()


def ring_after_commit(session: Session) -> None:
    session.info["ring"] = True


class Database:
    """One for each process, shared by its threads. Opening it brings the schema up to date."""

    def __init__(self, settings: Settings) -> None:
        from .migrations import migrate

        self.engine = make_engine(url_of(settings))
        self.doorbell = Doorbell(settings.redis_url)
        self.vault = Vault(settings)
        self._reader = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._turn = threading.Lock()
        migrate(self.engine)

    def connect_to_read(self) -> Connection:
        """For many reads in a row, each of which would take a connection from the pool."""
        with storage_errors():
            return self._reader.connect()

    @contextmanager
    def read(self, connection: Connection | None = None) -> Iterator[Session]:
        """Each query sees what is committed by then, and no lock is held between queries."""
        with storage_errors(), _ReadSession(connection or self._reader, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that is on disk when the block ends, or undone if the block raises.

        Only one runs at a time, so what it reads stays true until it commits. Keep it short,
        and never open one inside another.
        """
        # Threads queue here, so that only one of each process waits for the database.
        if not self._turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise StorageUnavailable
        try:
            with (
                storage_errors(),
                turn_among_processes(self.engine.url),
                _Session(self.engine, expire_on_commit=False) as session,
            ):
                begin_write(session.connection())
                yield session
                session.commit()
        finally:
            self._turn.release()
        if session.info.get("ring"):
            self.doorbell.ring()

    def close(self) -> None:
        self.doorbell.close()
        self.engine.dispose()


class _Session(Session):
    def get(self, entity: Any, ident: Any, **options: Any) -> Any:
        """The ORM would build its query anew each time, which takes longer than running it."""
        is_plain = isinstance(ident, int | str) and not any(options.values())
        if not is_plain or self.identity_key(entity, ident) in self.identity_map:
            return super().get(entity, ident, **options)
        return self.scalar(_by_key(entity), {"key": ident})


@cache
def _by_key(model: type[Base]) -> Executable:
    [key] = model.__mapper__.primary_key
    return select(model).where(key == bindparam("key"))


class _ReadSession(_Session):
    def flush(self, objects: Any = None) -> None:
        if self.new or self.dirty or self.deleted:
            raise RuntimeError("Changes belong in Database.write()")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Tells a full disk and an absent database from mistakes in a query."""
    try:
        yield
    except (PoolTimeout, TurnTimeout) as error:
        raise StorageUnavailable from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StorageFull from error
        raise
    except DBAPIError as error:
        sqlite_code = getattr(error.orig, "sqlite_errorcode", None)
        sql_state = getattr(error.orig, "sqlstate", None)
        if sqlite_code == sqlite3.SQLITE_FULL or sql_state == POSTGRESQL_DISK_FULL:
            raise StorageFull from error
        is_mistake = sqlite_code == sqlite3.SQLITE_ERROR
        if error.connection_invalidated or (isinstance(error, OperationalError) and not is_mistake):
            raise StorageUnavailable from error
        raise
