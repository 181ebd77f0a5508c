"""Makes a version of a draft or of an earlier version, and never over one that wasn't seen."""

from collections.abc import Mapping
from dataclasses import dataclass

from gradeline_sdk import Files
from sqlalchemy import delete
from sqlalchemy.orm import Session

from ..assignments import services
from ..assignments.folders import course_folder
from ..assignments.models import Assignment, AssignmentVersion
from ..database import Database
from ..deadlines.schedule import Terms
from ..deadlines.services import setting
from ..plugins.pins import stored_pins
from ..refusal import Refusal
from . import drafts
from .drafts import Changes, Snapshot
from .merging import merged
from .models import DraftChange
from .starts import base_on


@dataclass(frozen=True)
class Merge:
    """A draft's changes, carried over to a version that was saved after the draft began."""

    version: AssignmentVersion
    theirs: Files
    agreed: Changes
    conflicts: Changes
    """The draft's side of each."""


def save(database: Database, seen: Snapshot, times: Terms, *, actor_id: int) -> int:
    """Gives the assignment's id. The draft ends in the same write."""
    draft, folder = seen.draft, seen.folder(database, actor_id)

    def end_draft(session: Session) -> None:
        drafts.unchanged(session, draft)
        if draft.assignment_id:
            require_current(session, draft.assignment_id, draft.base_version_id)
        drafts.discard(session, draft.id)

    if draft.assignment_id is None:
        return services.add_assignment(
            database,
            draft.course_id,
            folder,
            actor_id=actor_id,
            first=end_draft,
            then=setting(times, actor_id),
        ).id
    services.add_version(database, draft.assignment_id, folder, actor_id=actor_id, first=end_draft)
    return draft.assignment_id


def restore(
    database: Database, version: AssignmentVersion, over_id: int | None, *, actor_id: int
) -> bool:
    """Saves it as a new version. False if the current one is the same."""
    with database.read() as session:
        assignment = session.get_one(Assignment, version.assignment_id)
        pins = stored_pins(session, version.id)
    files = drafts.stored_files(database, version.files_digest)
    return services.add_version(
        database,
        assignment.id,
        course_folder(database, assignment.course_id, files, pins, actor_id=actor_id),
        actor_id=actor_id,
        first=lambda session: require_current(session, assignment.id, over_id),
    )


def require_current(session: Session, assignment_id: int, version_id: int | None) -> None:
    current = session.get_one(Assignment, assignment_id).current_version
    if current.id != version_id:
        raise Refusal(
            f"Version {current.number} was saved in the meantime, so nothing was done. "
            "Look at what it changed first."
        )


def merge_for(database: Database, seen: Snapshot) -> Merge | None:
    """None if the draft is up to date."""
    if seen.draft.assignment_id is None:
        return None
    with database.read() as session:
        version = session.get_one(Assignment, seen.draft.assignment_id).current_version
    if version.id == seen.draft.base_version_id:
        return None
    theirs = drafts.stored_files(database, version.files_digest)
    agreed: dict[str, bytes | None] = {}
    conflicts = {}
    for path, mine in drafts.changes_between(seen.base, seen.files).items():
        base = seen.base.get(path)
        if theirs.get(path) in (base, mine):
            agreed[path] = mine
        elif (both := merged(base, mine, theirs.get(path))) is not None:
            agreed[path] = both
        else:
            conflicts[path] = mine
    return Merge(version, theirs, agreed, conflicts)


def catch_up(database: Database, seen: Snapshot, merge: Merge, sides: Mapping[str, str]) -> None:
    """`sides` has `mine` or `theirs` for each conflict."""
    for path in merge.conflicts:
        if sides.get(path) not in ("mine", "theirs"):
            raise Refusal(f"Choose whose {path} to keep.")
    kept = {path: mine for path, mine in merge.conflicts.items() if sides[path] == "mine"}
    changes = {**merge.agreed, **kept}
    title = drafts.title_of(drafts.applied(merge.theirs, changes))
    with database.write() as session:
        draft = drafts.unchanged(session, seen.draft)
        session.execute(delete(DraftChange).filter_by(draft_id=draft.id))
        base_on(draft, merge.version, stored_pins(session, merge.version.id))
        drafts.store(session, draft, merge.theirs, changes, title)
