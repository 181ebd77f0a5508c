"""What a version of an assignment says about grading by hand."""

from threading import Lock

from cachetools import LRUCache, cached
from gradeline_pipeline import Rubric, read_manual_grading
from sqlalchemy.orm import Session

from .. import blobs

RUBRIC_FILE = "rubric.toml"


@cached(LRUCache(1024), key=lambda session, files_digest: files_digest, lock=Lock())
def manual_grading(session: Session, files_digest: str) -> tuple[float, Rubric]:
    """Its `manual_points`, and the rubric in its files."""
    wanted = ("assignment.toml", RUBRIC_FILE)
    return read_manual_grading(blobs.get_some_files(session, files_digest, wanted))
