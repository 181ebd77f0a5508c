"""Hands plugins to the workers to be checked. The web process never runs a sandbox."""

import time
from collections.abc import Mapping, Sequence

from gradeline_pipeline import InvalidPlugin, read_plugin_manifest, unpack_plugin
from gradeline_sdk import Files, digest
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..database import Database, utc_now
from ..jobs import queue
from ..refusal import Refusal
from .models import CheckedPlugin, PluginCheck
from .policy import current_policy
from .services import require_room_for

CHECK = "check-plugin"
"""The kind of job whose subject is a PluginCheck."""
WAIT_SECONDS = 50
"""Proxies commonly give up on a request after 60."""
POLL_SECONDS = 0.1


class StillChecking(Refusal):
    """The check goes on, so the same request will work later."""


def upload_plugin(
    database: Database, course_id: int, uploads: Sequence[tuple[str, bytes]], *, actor_id: int
) -> PluginCheck:
    """Queues the check. Whatever shows without running the plugin is refused at once."""
    if not uploads:
        raise Refusal("No file was sent. Choose a zip of the plugin's folder.")
    try:
        files = unpack_plugin(uploads)
        manifest = read_plugin_manifest(files, current_policy(database))
    except InvalidPlugin as error:
        raise Refusal(str(error)) from None
    sent, packed, identity = blobs.pack_named(uploads), blobs.pack_files(files), digest(files)
    with database.write() as session:
        require_room_for(session, course_id, manifest, identity)
        blobs.put(session, sent, packed)
        check = PluginCheck(
            course_id=course_id,
            actor_id=actor_id,
            title=f"{manifest.name} {manifest.version}",
            files_digest=packed.digest,
            upload_digest=sent.digest,
        )
        return _queued(session, check)


def await_checks(
    database: Database, course_id: int, plugins: Mapping[str, Files], *, actor_id: int | None
) -> None:
    """Returns once an assignment's own plugins, by their paths, have all passed the check."""
    checks = []
    for path, files in plugins.items():
        with database.read() as session:
            if session.get(CheckedPlugin, digest(files)):
                continue
        try:
            read_plugin_manifest(files, current_policy(database))
        except InvalidPlugin as error:
            raise Refusal(f"{path}: {error}") from None
        packed = blobs.pack_files(files)
        check = PluginCheck(
            course_id=course_id, actor_id=actor_id, title=path, files_digest=packed.digest
        )
        with database.write() as session:
            blobs.put(session, packed)
            checks.append(_queued(session, check))
    deadline = time.monotonic() + WAIT_SECONDS
    for check in checks:
        _await(database, check, deadline)


def _queued(session: Session, check: PluginCheck) -> PluginCheck:
    """This check, or the same one if it is under way already."""
    same = select(PluginCheck).filter_by(
        course_id=check.course_id,
        files_digest=check.files_digest,
        upload_digest=check.upload_digest,
        status="checking",
    )
    if under_way := session.scalar(same):
        return under_way
    check.created_at, check.plugin_version = utc_now(), None
    session.add(check)
    session.flush()
    if check.actor_id is None:
        queue.add_bulk(session, CHECK, [check.id])
    else:
        queue.add(session, CHECK, check.id, check.actor_id)
    return check


def _await(database: Database, check: PluginCheck, deadline: float) -> None:
    while check.status == "checking":
        if time.monotonic() > deadline:
            raise StillChecking(
                f"{check.title} is still being checked, as its packages may take minutes to "
                "install. The course's Plugins page shows when it has passed. Try again then."
            )
        time.sleep(POLL_SECONDS)
        with database.read() as session:
            check = session.get_one(PluginCheck, check.id)
    if check.status == "refused":
        raise Refusal(f"{check.title}: {check.error}")
