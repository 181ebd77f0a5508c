"""An assignment's folder, read from an upload or from the database."""

import logging
from collections.abc import Sequence
from functools import lru_cache

from gradeline_pipeline import Assignment as Folder
from gradeline_pipeline import InvalidAssignment, read_assignment, unpack_assignment

from .. import blobs
from ..database import Database
from ..refusal import Refusal

__all__ = ["Folder", "stored_folder", "uploaded_folder"]


def uploaded_folder(uploads: Sequence[tuple[str, bytes]]) -> Folder:
    if not uploads:
        raise Refusal("No file was sent. Choose a zip of the assignment's folder.")
    try:
        return read_assignment(unpack_assignment(uploads))
    except InvalidAssignment as error:
        raise Refusal(str(error)) from None


@lru_cache(maxsize=16)
def stored_folder(database: Database, files_digest: str) -> Folder:
    with database.read() as session:
        files = blobs.get_files(session, files_digest)
    try:
        return read_assignment(files)
    except InvalidAssignment:
        # The cause may name hidden files, so it goes to the log and not to the page.
        logging.getLogger(__name__).exception("A stored assignment is no longer valid")
        raise Refusal(
            "This assignment can't be read at the moment, through no fault of yours. Tell its "
            "instructor, who can see the cause by downloading it and uploading it again."
        ) from None
