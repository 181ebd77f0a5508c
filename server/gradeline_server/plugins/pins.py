"""The versions of uploaded plugins that a version of an assignment is tied to."""

from gradeline_pipeline import Assignment as Folder
from gradeline_pipeline import own_plugins
from gradeline_sdk import Files, digest, under
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import AssignmentVersion
from ..refusal import Refusal
from .catalog import pinned_versions, usable_versions
from .models import Pin

Pins = tuple[str, ...]
"""The sorted digests of plugins that are neither installed nor in the assignment's own files."""


def pins_of(folder: Folder) -> Pins:
    own = {digest(files) for files in own_plugins(folder.files).values()}
    return tuple(sorted({each.digest for each in folder.plugins if not each.trusted} - own))


def stored_pins(session: Session, version_id: int) -> Pins:
    return tuple(sorted(each.digest for each in pinned_versions(session, version_id)))


def add_pins(session: Session, course_id: int, version_id: int, pins: Pins) -> None:
    versions = usable_versions(session, course_id, pins)
    if len(versions) < len(pins):
        raise Refusal("A plugin that this assignment uses was deleted or withdrawn just now.")
    session.add_all(
        Pin(assignment_version_id=version_id, plugin_version_id=each.id) for each in versions
    )


def portable_files(session: Session, version: AssignmentVersion) -> Files:
    """Its folder with the pinned plugins inside, which can be graded anywhere."""
    files = dict(blobs.get_files(session, version.files_digest))
    for pinned in pinned_versions(session, version.id):
        folder = f"plugins/{pinned.plugin.name}"
        while folder in files or under(files, folder):
            folder += "-pinned"
        code = blobs.get_files(session, pinned.checked.files_digest)
        files |= {f"{folder}/{path}": content for path, content in code.items()}
    return files


def without_copies(session: Session, course_id: int, files: Files) -> tuple[Files, Pins]:
    """Undoes `portable_files`: exact copies of the course's plugins become pins again."""
    folders = {digest(under(files, path)): path for path in own_plugins(files)}
    copies = {
        f"{folders[each.digest]}/": each.digest
        for each in usable_versions(session, course_id, folders)
        if folders[each.digest] == f"plugins/{each.plugin.name}"
    }
    kept = {path: data for path, data in files.items() if not path.startswith(tuple(copies))}
    return kept, tuple(sorted(copies.values()))
