"""Reading, changing and deleting a draft."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from gradeline_pipeline.assignments.folder import SETTINGS
from gradeline_pipeline.settings import SettingsError, parse_toml
from gradeline_pipeline.uploads.paths import printable
from gradeline_sdk import Files
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.folders import Folder, course_folder
from ..database import Database, utc_now
from ..plugins.pins import Pins
from ..refusal import Refusal
from .models import Draft, DraftChange, Trial

UNTITLED = "Untitled assignment"
GONE = "This draft has been saved or discarded in the meantime."

Changes = Mapping[str, bytes | None]
"""New contents by path. None deletes a file."""


class Overtaken(Refusal):
    """The draft changed after it was read."""


@dataclass(frozen=True)
class Snapshot:
    draft: Draft
    base: Files
    files: Files

    @property
    def pins(self) -> Pins:
        return tuple(self.draft.pins)

    def folder(self, database: Database, actor_id: int) -> Folder:
        """Raises Refusal, with one problem on each line."""
        course_id = self.draft.course_id
        return course_folder(database, course_id, self.files, self.pins, actor_id=actor_id)


@lru_cache(maxsize=4)
def stored_files(database: Database, files_digest: str) -> Files:
    with database.read() as session:
        return blobs.get_files(session, files_digest)


def snapshot(database: Database, draft_id: int) -> Snapshot:
    with database.read() as session:
        # The draft first: if its revision still holds later, so do the changes read after it.
        draft = _existing(session, draft_id)
        rows = session.scalars(select(DraftChange).filter_by(draft_id=draft_id))
        changes = {row.path: row.content for row in rows}
    base = stored_files(database, draft.base_digest)
    return Snapshot(draft, base, applied(base, changes))


def applied(files: Files, changes: Changes) -> Files:
    return {path: data for path, data in sorted({**files, **changes}.items()) if data is not None}


def changes_between(old: Files, new: Files) -> dict[str, bytes | None]:
    return {path: new.get(path) for path in sorted({*old, *new}) if old.get(path) != new.get(path)}


def change(database: Database, draft_id: int, edit: Callable[[Files], Changes]) -> Snapshot:
    """Applies what `edit` makes of the latest files, again if another change gets in between."""
    while True:
        before = snapshot(database, draft_id)
        files = applied(before.files, edit(before.files))
        if not (changes := changes_between(before.files, files)):
            return before
        title = title_of(files)
        with suppress(Overtaken), database.write() as session:
            draft = unchanged(session, before.draft)
            store(session, draft, before.base, changes, title)
            return Snapshot(draft, before.base, files)


def store(session: Session, draft: Draft, base: Files, changes: Changes, title: str) -> None:
    session.execute(
        delete(DraftChange).filter_by(draft_id=draft.id).where(DraftChange.path.in_(changes))
    )
    session.add_all(
        DraftChange(draft_id=draft.id, path=path, content=content)
        for path, content in changes.items()
        if content != base.get(path)
    )
    draft.title, draft.changed_at = title, utc_now()
    draft.revision += 1


def unchanged(session: Session, seen: Draft) -> Draft:
    draft = _existing(session, seen.id)
    # A draft with no changes follows the assignment to its new versions.
    require_revision(draft, seen.revision if draft.base_digest == seen.base_digest else None)
    return draft


def require_revision(draft: Draft, revision: int | None) -> None:
    if draft.revision != revision:
        raise Overtaken("The draft changed after this page was shown. Look it over again.")


def discard(session: Session, draft_id: int) -> None:
    session.execute(delete(DraftChange).filter_by(draft_id=draft_id))
    session.execute(delete(Trial).filter_by(draft_id=draft_id))
    session.execute(delete(Draft).filter_by(id=draft_id))


def title_of(files: Files) -> str:
    with suppress(SettingsError):
        title = parse_toml(files[SETTINGS], SETTINGS).get("title", "")
        return printable(str(title)).strip() or UNTITLED
    return UNTITLED


def _existing(session: Session, draft_id: int) -> Draft:
    if draft := session.get(Draft, draft_id):
        return draft
    raise Refusal(GONE)
