"""Adding, sharing, publishing and deleting the versions of a course's plugins."""

from collections.abc import Iterable

from gradeline_pipeline import Manifest
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ..audit.services import record
from ..courses.models import Course
from ..database import utc_now
from ..refusal import Refusal
from .catalog import visible_versions
from .models import CheckedPlugin, CoursePlugin, Pin, PluginCheck, PluginShare, PluginVersion


def require_room_for(session: Session, course_id: int, manifest: Manifest, digest: str) -> None:
    """Refuses a version that exists, and a prefix that means another plugin in this course."""
    versions = session.scalars(visible_versions(course_id)).all()
    own = [
        each
        for each in versions
        if (each.plugin.course_id, each.plugin.name) == (course_id, manifest.name)
    ]
    for version in own:
        if version.digest == digest:
            raise Refusal(f"This course has {version.title} already, with these same files.")
        if version.label == manifest.version:
            raise Refusal(
                f"This course has {version.title} already, and a version never changes. "
                "Give this one a new `version` in plugin.toml."
            )
    # A plugin keeps the prefixes that it had before another was published under them.
    wanted = set(manifest.offered_prefixes).difference(*(each.prefixes for each in own))
    _require_free(wanted, versions, "Give yours another `name`, or other `prefixes`.")


def add_plugin_version(
    session: Session, check: PluginCheck, checked: CheckedPlugin
) -> PluginVersion:
    manifest = checked.described.manifest
    require_room_for(session, check.course_id, manifest, checked.digest)
    named = {"course_id": check.course_id, "name": manifest.name}
    version = PluginVersion(
        plugin=session.scalar(select(CoursePlugin).filter_by(**named)) or CoursePlugin(**named),
        label=manifest.version,
        checked=checked,
        upload_digest=check.upload_digest,
        created_at=utc_now(),
    )
    session.add(version)
    session.flush()
    _log(session, version.plugin, f"Uploaded {version.title}.", check.actor_id)
    return version


def is_in_use(session: Session, version_id: int) -> bool:
    """Earlier versions of assignments count too: results name them, and they can be downloaded."""
    return bool(session.scalar(select(exists().where(Pin.plugin_version_id == version_id))))


def delete_version(session: Session, version_id: int, *, actor_id: int) -> None:
    version = _existing(session, version_id)
    if is_in_use(session, version.id):
        raise Refusal(f"{version.title} can't be deleted: a version of an assignment uses it.")
    if version.published:
        raise Refusal(f"{version.title} is published. Ask an administrator to withdraw it first.")
    _log(session, version.plugin, f"Deleted {version.title}.", actor_id)
    session.execute(delete(PluginCheck).filter_by(plugin_version_id=version.id))
    session.delete(version)
    session.flush()
    if not session.scalar(select(exists().where(PluginVersion.plugin_id == version.plugin_id))):
        session.execute(delete(PluginShare).filter_by(plugin_id=version.plugin_id))
        session.delete(version.plugin)


def set_published(session: Session, version_id: int, published: bool, *, actor_id: int) -> None:
    """One version at a time, so that no code reaches all courses unseen by an administrator."""
    version = _existing(session, version_id)
    if published == version.published:
        return
    if published:
        others = select(PluginVersion).where(
            PluginVersion.published, PluginVersion.plugin_id != version.plugin_id
        )
        _require_free(version.prefixes, session.scalars(others), "Withdraw that first.")
    version.published = published
    text = f"Published {version.title} to all." if published else f"Withdrew {version.title}."
    _log(session, version.plugin, text, actor_id)


def set_shared(
    session: Session, version_id: int, course: Course, shared: bool, *, actor_id: int
) -> None:
    """Shares the version's plugin. The caller checks that the actor teaches both courses."""
    version = _existing(session, version_id)
    plugin = version.plugin
    share = session.get(PluginShare, (course.id, plugin.id))
    if shared and not share:
        others = visible_versions(course.id).where(PluginVersion.plugin_id != plugin.id)
        _require_free(version.prefixes, session.scalars(others), f"{course.title} has that one.")
        session.add(PluginShare(course_id=course.id, plugin_id=plugin.id))
        _log(session, plugin, f"Shared {plugin.name} with {course.title}.", actor_id)
    elif share and not shared:
        session.delete(share)
        _log(session, plugin, f"Stopped sharing {plugin.name} with {course.title}.", actor_id)


def _existing(session: Session, version_id: int) -> PluginVersion:
    if version := session.get(PluginVersion, version_id):
        return version
    raise Refusal("That version of the plugin has been deleted.")


def _require_free(prefixes: set[str], others: Iterable[PluginVersion], advice: str) -> None:
    for other in others:
        if shared := prefixes & other.prefixes:
            kind = "published plugin" if other.published else "plugin"
            raise Refusal(
                f"The prefix `{min(shared)}` belongs to the {kind} {other.title}. {advice}"
            )


def _log(session: Session, plugin: CoursePlugin, text: str, actor_id: int | None) -> None:
    record(session, "plugin", text, actor_id=actor_id, course_id=plugin.course_id)
