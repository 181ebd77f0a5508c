"""Files in the database: compressed, stored once for each content, and never changed."""

import hashlib
import json
import zlib
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from gradeline_sdk import Files
from sqlalchemy import BigInteger, String, bindparam, insert, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from .database import Base, Database, fetch

DIGESTS_PER_QUERY = 500
SETS_PER_QUERY = 50
BYTES_AHEAD = 8_000_000
SAMPLE_BYTES = 2**15


class Blob(Base):
    __tablename__ = "blobs"

    digest: Mapped[str] = mapped_column(String(64), primary_key=True)
    """The SHA-256 of the content."""
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    compressed: Mapped[bytes]


# Built once: building a statement takes longer than running it, and every upload waits for these.
_STORED = select(Blob.digest).where(Blob.digest.in_(bindparam("digests", expanding=True)))
_CONTENTS = _STORED.add_columns(Blob.compressed)
_SIZES = _STORED.with_only_columns(Blob.size_bytes, Blob.digest)
_INSERT = insert(Blob)


@dataclass(frozen=True)
class Packed:
    """Content that is hashed and compressed, so that a write has only to insert it."""

    digest: str
    rows: dict[str, tuple[int, bytes]]


def pack(content: bytes) -> Packed:
    digest = hashlib.sha256(content).hexdigest()
    return Packed(digest, {digest: (len(content), zlib.compress(content, _level(content)))})


def pack_named(named: Iterable[tuple[str, bytes]]) -> Packed:
    """Packs each content, and a list of the names, whose digest stands for them all."""
    parts = [(name, pack(content)) for name, content in named]
    listing = pack(json.dumps([(name, part.digest) for name, part in parts]).encode())
    rows = {digest: row for _, part in parts for digest, row in part.rows.items()}
    return Packed(listing.digest, rows | listing.rows)


def pack_files(files: Files) -> Packed:
    return pack_named(sorted(files.items()))


def put(session: Session, *packs: Packed) -> None:
    rows = {digest: row for packed in packs for digest, row in packed.rows.items()}
    connection = session.connection()
    for digests in _batches(rows):
        stored = set(connection.scalars(_STORED, {"digests": digests}))
        new = [
            {"digest": digest, "size_bytes": rows[digest][0], "compressed": rows[digest][1]}
            for digest in digests
            if digest not in stored
        ]
        if new:
            connection.execute(_INSERT, new)


def put_files(session: Session, files: Files) -> str:
    packed = pack_files(files)
    put(session, packed)
    return packed.digest


def get(session: Session, digest: str) -> bytes:
    return get_all(session, [digest])[digest]


def get_named(session: Session, digest: str) -> list[tuple[str, bytes]]:
    listing = json.loads(get(session, digest))
    contents = get_all(session, {part for _, part in listing})
    return [(name, contents[part]) for name, part in listing]


def get_some_files(session: Session, digest: str, paths: Container[str]) -> Files:
    """As `get_files`, without loading the others."""
    listing = {name: part for name, part in json.loads(get(session, digest)) if name in paths}
    contents = get_all(session, set(listing.values()))
    return {name: contents[part] for name, part in listing.items()}


def get_files(session: Session, digest: str) -> Files:
    return dict(get_named(session, digest))


def each_files(database: Database, digests: Iterable[str]) -> Iterator[Files]:
    """As `get_files` for each, in few queries, with little of them in memory at a time."""
    for batch in _batches(digests, SETS_PER_QUERY):
        with database.read() as session:
            listings = {it: json.loads(each) for it, each in get_all(session, set(batch)).items()}
            parts = {part for listing in listings.values() for _, part in listing}
            small = get_all(session, _small_ones(session, parts))
        for digest in batch:
            found = small
            if lacking := {part for _, part in listings[digest] if part not in small}:
                with database.read() as session:
                    found = small | get_all(session, lacking)
            yield {name: found[part] for name, part in listings[digest]}


def names_in(session: Session, digests: Iterable[str]) -> dict[str, list[str]]:
    """The names in each of these sets of files, without reading the files."""
    listings = get_all(session, digests)
    return {digest: [name for name, _ in json.loads(each)] for digest, each in listings.items()}


def _small_ones(session: Session, digests: Iterable[str]) -> list[str]:
    """As many as fit into `BYTES_AHEAD`."""
    sizes = sorted(
        tuple(row) for batch in _batches(digests) for row in fetch(session, _SIZES, digests=batch)
    )
    totals = accumulate(size for size, _ in sizes)
    return [it for (_, it), total in zip(sizes, totals, strict=True) if total <= BYTES_AHEAD]


def _level(content: bytes) -> int:
    """Large uploads are mostly archives, which take seconds to compress again, for nothing."""
    if len(content) < 16 * SAMPLE_BYTES:
        return zlib.Z_BEST_SPEED
    sample = memoryview(content)[len(content) // 2 :][:SAMPLE_BYTES]
    shrinks = len(zlib.compress(sample, zlib.Z_BEST_SPEED)) < 0.9 * SAMPLE_BYTES
    return zlib.Z_BEST_SPEED if shrinks else zlib.Z_NO_COMPRESSION


def get_all(session: Session, digests: Iterable[str]) -> dict[str, bytes]:
    return {
        digest: zlib.decompress(compressed)
        for batch in _batches(digests)
        for digest, compressed in session.connection().execute(_CONTENTS, {"digests": batch}).all()
    }


def _batches(digests: Iterable[str], size: int = DIGESTS_PER_QUERY) -> list[list[str]]:
    listed = list(digests)
    return [listed[at : at + size] for at in range(0, len(listed), size)]
