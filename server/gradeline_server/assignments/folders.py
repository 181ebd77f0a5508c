"""An assignment's folder, with its plugins, read from an upload or from the database.

Nothing here starts a sandbox: every plugin is known by the description that a worker stored.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from gradeline_pipeline import Assignment as Folder
from gradeline_pipeline import (
    InvalidAssignment,
    InvalidPlugin,
    Plugin,
    UploadedPlugin,
    installed_plugins,
    own_plugins,
    read_assignment,
)
from gradeline_pipeline.assignments.importing import unpack_or_import
from gradeline_sdk import Files, digest
from sqlalchemy.orm import Session

from .. import blobs
from ..database import Database
from ..plugins import catalog
from ..plugins.checks import await_checks
from ..plugins.models import CheckedPlugin
from ..plugins.pins import Pins, stored_pins, without_copies
from ..refusal import Refusal
from .models import AssignmentVersion

__all__ = [
    "Folder",
    "available_steps",
    "course_folder",
    "runnable_folder",
    "runnable_version",
    "stored_folder",
    "uploaded_folder",
]


def uploaded_folder(
    database: Database,
    course_id: int,
    uploads: Sequence[tuple[str, bytes]],
    replaces: AssignmentVersion | None = None,
    *,
    actor_id: int | None,
) -> Folder:
    """It keeps the pins of the version that it replaces."""
    if not uploads:
        raise Refusal("No file was sent. Choose a zip of the assignment's folder.")
    with _refusing():
        files = unpack_or_import(uploads)
    with _refusing(), database.read() as session:
        files, pins = without_copies(session, course_id, files)
        pins += stored_pins(session, replaces.id) if replaces else ()
    return course_folder(database, course_id, files, pins, actor_id=actor_id)


def course_folder(
    database: Database, course_id: int, files: Files, pins: Pins = (), *, actor_id: int | None
) -> Folder:
    """Reads files in a course, or raises Refusal. It waits for the check of new own plugins."""
    with _refusing():
        own = own_plugins(files)
        await_checks(database, course_id, own, actor_id=actor_id)
        with database.read() as session:
            plugins = _in_course(session, course_id, files, pins)
        return read_assignment(files, plugins, may_check=False)


def available_steps(
    session: Session, course_id: int, files: Files, pins: Pins = ()
) -> list[catalog.OfferedStep]:
    """All that `course_folder` would let these files use."""
    with _refusing():
        plugins = _in_course(session, course_id, files, pins)
    return catalog.steps_of([*installed_plugins(), *plugins])


def stored_folder(database: Database, version: AssignmentVersion) -> Folder:
    try:
        return _stored_folder(database, version.id, version.files_digest)
    except InvalidAssignment:
        # The cause may name hidden files, so it goes to the log and not to the page.
        logging.getLogger(__name__).exception("A stored assignment is no longer valid")
        raise Refusal(
            "This assignment can't be read at the moment, through no fault of yours. Tell its "
            "instructor, who can see the cause by downloading it and uploading it again."
        ) from None


def runnable_folder(database: Database, files_digest: str, pins: Pins) -> Folder:
    """For a worker: files that `course_folder` has accepted, with their plugins' code."""
    with database.read() as session:
        files = blobs.get_files(session, files_digest)
        pinned = [session.get_one(CheckedPlugin, each) for each in pins]
        plugins = _own(session, files) + [
            UploadedPlugin(each.described.description, blobs.get_files(session, each.files_digest))
            for each in pinned
        ]
    return read_assignment(files, plugins, may_check=False)


def runnable_version(database: Database, version_id: int) -> Folder:
    with database.read() as session:
        files_digest = session.get_one(AssignmentVersion, version_id).files_digest
        pins = stored_pins(session, version_id)
    return runnable_folder(database, files_digest, pins)


@lru_cache(maxsize=16)
def _stored_folder(database: Database, version_id: int, files_digest: str) -> Folder:
    with database.read() as session:
        files = blobs.get_files(session, files_digest)
        pinned = catalog.pinned_versions(session, version_id)
        plugins = _own(session, files) + [each.checked.described for each in pinned]
    return read_assignment(files, plugins, may_check=False)


def _in_course(session: Session, course_id: int, files: Files, pins: Pins) -> list[Plugin]:
    """A prefix means the assignment's own plugin, or else the pinned, or else the newest."""
    pinned = catalog.usable_versions(session, course_id, pins)
    pinned.sort(key=lambda each: pins.index(each.digest))
    versions = [*pinned, *catalog.newest_versions(session, course_id)]
    own = _own(session, files)
    # All own plugins stay, even shadowed ones, so that the reader says what is wrong with them.
    kept = catalog.unshadowed([*own, *(each.checked.described for each in versions)])
    return own + [plugin for plugin in kept if plugin not in own]


def _own(session: Session, files: Files) -> list[Plugin]:
    """Those that have been checked."""
    found = (session.get(CheckedPlugin, digest(code)) for code in own_plugins(files).values())
    return [each.described for each in dict.fromkeys(found) if each]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (InvalidAssignment, InvalidPlugin) as error:
        raise Refusal(str(error)) from None
