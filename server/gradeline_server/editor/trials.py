"""Queues a grading with a draft."""

from collections.abc import Sequence

from gradeline_pipeline import RejectedUpload, read_upload
from gradeline_pipeline.uploads.paths import printable
from gradeline_sdk import Files
from sqlalchemy import Select, delete, select

from .. import blobs
from ..assignments.folders import Folder
from ..database import Database, utc_now
from ..jobs import queue
from ..plugins.pins import pins_of
from ..refusal import Refusal
from .drafts import Snapshot, unchanged
from .models import Trial

TRIAL = "trial"
"""The kind of job whose subject is a Trial."""
KEPT_TRIALS = 10

Uploads = Sequence[tuple[str, bytes]]


def start_trial(
    database: Database, seen: Snapshot, label: str, uploads: Uploads | None, *, actor_id: int
) -> Trial:
    """With None for the uploads, it tries the model solution."""
    folder = seen.folder(database, actor_id)
    files_to_grade(folder, uploads)
    packed, pins = blobs.pack_files(folder.files), pins_of(folder)
    sent = None if uploads is None else blobs.pack_named(uploads)
    with database.write() as session:
        draft = unchanged(session, seen.draft)
        blobs.put(session, packed, *filter(None, [sent]))
        trial = Trial(
            draft_id=draft.id,
            revision=draft.revision,
            label=printable(label),
            folder_digest=packed.digest,
            pins=list(pins),
            upload_digest=sent.digest if sent else None,
            created_at=utc_now(),
        )
        session.add(trial)
        session.flush()
        queue.add(session, TRIAL, trial.id, actor_id)
        old = session.scalars(trials_of(draft.id).with_only_columns(Trial.id)).all()[KEPT_TRIALS:]
        session.execute(delete(Trial).where(Trial.id.in_(old)))
    return trial


def trials_of(draft_id: int) -> Select[Trial]:
    return select(Trial).filter_by(draft_id=draft_id).order_by(Trial.id.desc())


def files_to_grade(folder: Folder, uploads: Uploads | None) -> Files:
    if uploads is None:
        if folder.solution is None:
            raise Refusal("There is no model solution yet. In Files, put one in solution/.")
        return folder.solution
    if not uploads:
        raise Refusal("No file was sent. Choose the files to try, or a zip of them.")
    try:
        return read_upload(uploads, folder)
    except RejectedUpload as rejection:
        raise Refusal(f"The draft would reject this upload, and say:\n{rejection}") from None
