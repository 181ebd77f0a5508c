"""Copies rows between two databases of one schema revision, in bounded memory.

Tables are read from the database and not from the models, so that older revisions work too.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import JSON, Column, Connection, MetaData, Row, Table, Text, func, select

ROWS_PER_BATCH = 500
BYTES_PER_BATCH = 8 * 2**20

NOT_COPIED = {"alembic_version", "heartbeats", "backup_secrets", "team_stamps"}
SECRETS = Table("backup_secrets", MetaData(), Column("secret_key", Text, nullable=False))


def tables_in(connection: Connection) -> dict[str, Table]:
    metadata = MetaData()
    metadata.reflect(connection)
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type.none_as_null = True
    return {name: table for name, table in metadata.tables.items() if name not in NOT_COPIED}


def use_utc(connection: Connection) -> None:
    """SQLite keeps times in UTC, without saying so."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET timezone = 'UTC'")


def row_batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    with connection.execute(select(table).execution_options(yield_per=ROWS_PER_BATCH)) as rows:
        yield from rows.partitions()


def blob_batches(connection: Connection, blobs: Table) -> Iterator[Sequence[Row[Any]]]:
    """Many short queries, so that a running server's writes get in between them."""
    sizes = select(blobs.c.digest, func.length(blobs.c.compressed)).order_by(blobs.c.digest)
    last = ""
    while page := connection.execute(
        sizes.where(blobs.c.digest > last).limit(ROWS_PER_BATCH)
    ).all():
        digests, total_bytes = [], 0
        for last, size_bytes in page:
            digests.append(last)
            total_bytes += size_bytes
            if total_bytes >= BYTES_PER_BATCH:
                break
        yield connection.execute(select(blobs).where(blobs.c.digest.in_(digests))).all()


def insert(connection: Connection, table: Table, rows: Sequence[Row[Any]]) -> None:
    connection.execute(table.insert(), [row._asdict() for row in rows])


def copy_attached(connection: Connection, schema: str, table: Table) -> None:
    """From one SQLite file into another, which SQLite does by itself, many times faster."""
    quote = connection.dialect.identifier_preparer.quote
    name, columns = quote(table.name), ", ".join(quote(column.name) for column in table.columns)
    connection.exec_driver_sql(
        f"INSERT INTO main.{name} ({columns}) SELECT {columns} FROM {schema}.{name}"
    )


def count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
