"""A row for every table of any revision, and everything that a database holds."""

from datetime import UTC, datetime

from gradeline_server import blobs
from gradeline_server.backups.copying import tables_in, use_utc
from sqlalchemy import JSON, select
from sqlalchemy.schema import AddConstraint, DropConstraint

ID = 41
VALUES = {
    int: ID,
    str: "ü'\"\\ \n😀",
    bytes: bytes(range(256)),
    bool: True,
    float: 0.1 + 0.2,
    datetime: datetime(2026, 3, 29, 1, 30, 0, 123456, UTC),
}


def fill(connection):
    """Every whole number is the same, so all keys hold once every row is in."""
    tables = tables_in(connection)
    packed = blobs.pack(bytes(range(256)))
    size_bytes, compressed = packed.rows[packed.digest]
    blob = {"digest": packed.digest, "size_bytes": size_bytes, "compressed": compressed}
    connection.execute(tables.pop("blobs").insert().values(blob))
    is_enforced = connection.dialect.name == "postgresql"
    keys = [
        key for table in tables.values() for key in table.foreign_key_constraints if is_enforced
    ]
    for key in keys:
        connection.execute(DropConstraint(key))
    for table in tables.values():
        connection.execute(table.insert().values({c.name: _value(c.type) for c in table.columns}))
    for key in keys:
        connection.execute(AddConstraint(key))


def contents(engine):
    with engine.connect() as connection:
        use_utc(connection)
        return {
            name: [
                {column: _comparable(value) for column, value in row._asdict().items()}
                for row in connection.execute(select(table).order_by(*table.primary_key))
            ]
            for name, table in tables_in(connection).items()
        }


def _value(kind):
    return {"ü": [0.1, None]} if isinstance(kind, JSON) else VALUES[kind.python_type]


def _comparable(value):
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value
