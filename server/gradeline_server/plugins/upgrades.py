"""Moves an assignment to another version of a plugin that it pins."""

from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.folders import course_folder
from ..assignments.models import Assignment
from ..assignments.services import add_version
from ..database import Database
from ..refusal import Refusal
from . import catalog
from .models import PluginVersion
from .pins import pins_of


def repin(
    database: Database, assignment: Assignment, wanted: PluginVersion, *, actor_id: int
) -> bool:
    """Makes a version of the assignment with the same files. False if it has that pin already."""
    current = assignment.current_version
    with database.read() as session:
        files = blobs.get_files(session, current.files_digest)
        pinned = catalog.pinned_versions(session, current.id)
    kept = [each.digest for each in pinned if each.plugin_id != wanted.plugin_id]
    if len(kept) == len(pinned):
        raise Refusal(f"This assignment doesn't use the plugin {wanted.plugin.name}.")
    try:
        pins = (*kept, wanted.digest)
        folder = course_folder(database, assignment.course_id, files, pins, actor_id=actor_id)
    except Refusal as refusal:
        raise Refusal(
            f"The assignment doesn't fit {wanted.title}, so nothing changed. {refusal} "
            "Edit its steps first, or remove them, save, and add them again."
        ) from None
    if wanted.digest not in pins_of(folder):
        raise Refusal(f"{wanted.title} has none of this assignment's steps, so nothing changed.")

    def still_current(session: Session) -> None:
        if session.get_one(Assignment, assignment.id).current_version_id != current.id:
            raise Refusal("Someone saved the assignment just now. Try again.")

    return add_version(database, assignment.id, folder, actor_id=actor_id, first=still_current)
