"""Reads an uploaded download, and keeps each student's files until their owner is settled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import IO

from gradeline_lms import (
    Author,
    Gradebook,
    GradebookRow,
    Lms,
    UnreadableDownload,
    UnreadableTable,
    Work,
    read_download,
)
from gradeline_pipeline import Assignment as Folder
from gradeline_pipeline import RejectedUpload, read_upload

from .. import blobs
from ..database import Database, storable, utc_now
from ..refusal import Refusal
from ..refused.keeping import read_anyway
from .matching import Clues
from .models import ImportedWork, LmsImport

MAX_DOWNLOAD_BYTES = 1_000_000_000
MAX_STUDENTS = 5_000
MAX_LISTED = 5_000
BYTES_PER_WRITE = 5_000_000


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except UnreadableDownload as error:
        raise Refusal(f"The download can't be used. {error}") from None
    except UnreadableTable as error:
        raise Refusal(f"The gradebook can't be used. {error}") from None


def keep(
    database: Database,
    assignment_id: int,
    folder: Folder,
    file: IO[bytes],
    gradebook: tuple[str, bytes] | None,
) -> LmsImport:
    """Raises Refusal. Nothing is handed in yet."""
    with refusing():
        download = read_download(file, folder)
        authors = [work.author for work in download.works]
        rows = Gradebook(gradebook[1], download.lms).match(authors) if gradebook else {}
    if len(authors) > MAX_STUDENTS:
        raise Refusal(f"The download has more than {MAX_STUDENTS:,} students. Split it by section.")
    packs = [blobs.pack_named([gradebook])] if gradebook else []
    left_out = download.left_out[:MAX_LISTED]
    made = LmsImport(
        assignment_id=assignment_id,
        lms=download.lms,
        created_at=utc_now(),
        left_out=[[storable(each.entry), storable(each.reason)] for each in left_out],
        gradebook_digest=packs[0].digest if packs else None,
    )
    works, unstored_bytes = [], 0
    for work in download.works:
        stored, files = _read(
            work, folder, _clues(download.lms, work.author, rows.get(work.author))
        )
        works.append(stored)
        packs += files
        unstored_bytes += sum(len(data) for pack in files for _, data in pack.rows.values())
        if unstored_bytes > BYTES_PER_WRITE:
            with database.write() as session:
                blobs.put(session, *packs)
            packs, unstored_bytes = [], 0
    with database.write() as session:
        blobs.put(session, *packs)
        session.add(made)
        session.flush()
        for stored in works:
            stored.import_id = made.id
        session.add_all(works)
    return made


def _read(work: Work, folder: Folder, clues: Clues) -> tuple[ImportedWork, Sequence[blobs.Packed]]:
    stored = ImportedWork(
        name=storable(work.author.name),
        lms_id=storable(work.author.id),
        email=storable(work.author.email),
        clues={key: storable(value) for key, value in asdict(clues).items()},
        late=work.late,
        reply_paths=list(work.reply_paths),
        problem="",
    )
    try:
        uploads = work.uploads(folder.expected.ignored)
        try:
            files = read_upload(uploads, folder)
        except RejectedUpload as rejection:
            stored.problem = storable(str(rejection))
            files = read_anyway(uploads, folder)
    except RejectedUpload as rejection:
        stored.problem = stored.problem or storable(str(rejection))
        return stored, ()
    packs = blobs.pack_named(uploads), blobs.pack_files(files)
    stored.upload_digest, stored.files_digest = (each.digest for each in packs)
    return stored, packs


def _clues(lms: Lms, author: Author, row: GradebookRow | None) -> Clues:
    """Canvas's, Moodle's and Brightspace's numbers mean nothing outside them."""
    if row:
        return Clues(
            row.name or author.name, row.username, row.email or author.email, row.student_id
        )
    return Clues(
        author.name,
        author.id.lower() if lms is Lms.BLACKBOARD else "",
        author.email,
        author.id if lms is Lms.GRADESCOPE else "",
    )
