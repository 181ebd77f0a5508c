"""Stores a refused upload whose files can be read."""

from collections.abc import Sequence
from dataclasses import replace

from gradeline_pipeline import RejectedUpload, read_upload
from gradeline_sdk import Files
from sqlalchemy import select

from .. import blobs
from ..assignments.folders import Folder
from ..database import Database, storable
from ..deadlines.hooks import Entry
from ..disk import require_room
from ..engines import sqlite_path
from .models import RefusedUpload

MAX_KEPT = 20
"""For each student and assignment. A refusal is free, so nothing else limits them."""


def read_anyway(uploads: Sequence[tuple[str, bytes]], folder: Folder) -> Files:
    """Whatever the files are called. Raises RejectedUpload if there are none to be read."""
    anything = replace(folder.expected, required=(), sources=())
    return read_upload(uploads, replace(folder, expected=anything))


def keep(
    database: Database,
    entry: Entry,
    uploads: Sequence[tuple[str, bytes]],
    folder: Folder,
    reason: str,
) -> None:
    try:
        files = read_anyway(uploads, folder)
    except RejectedUpload:
        return
    sent, unpacked = blobs.pack_named(uploads), blobs.pack_files(files)
    if file := sqlite_path(database.engine.url):
        require_room(file)
    own = {"assignment_id": entry.assignment.id, "user_id": entry.user_id}
    with database.write() as session:
        digests = session.scalars(select(RefusedUpload.files_digest).filter_by(**own)).all()
        if unpacked.digest in digests or len(digests) >= MAX_KEPT:
            return
        blobs.put(session, sent, unpacked)
        session.add(
            RefusedUpload(
                **own,
                sent_at=entry.arrived_at,
                reason=storable(reason),
                upload_digest=sent.digest,
                files_digest=unpacked.digest,
            )
        )
