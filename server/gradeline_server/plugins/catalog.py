"""Which plugins a course may use, and which of them a step's prefix means there."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from gradeline_pipeline import Plugin, installed_plugins
from gradeline_sdk.remote.steps import StepDescription
from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment, AssignmentVersion
from .models import CoursePlugin, Pin, PluginShare, PluginVersion


@dataclass(frozen=True)
class OfferedStep:
    use: str
    plugin: Plugin

    @property
    def description(self) -> StepDescription:
        return self.plugin.steps[self.use]

    @property
    def schema(self) -> dict[str, Any]:
        """Of its options. An uploaded plugin's is that plugin's word, and may hold anything."""
        return self.plugin.schema(self.use)


def steps_of(plugins: Iterable[Plugin]) -> list[OfferedStep]:
    return [OfferedStep(use, plugin) for plugin in plugins for use in plugin.steps]


def visible_versions(course_id: int) -> Select[PluginVersion]:
    """The course's own, then those shared with it, then the published; each newest first."""
    is_own = CoursePlugin.course_id == course_id
    shares = select(PluginShare.plugin_id).filter_by(course_id=course_id)
    is_shared = CoursePlugin.id.in_(shares)
    return (
        select(PluginVersion)
        .join(CoursePlugin)
        .where(or_(is_own, is_shared, PluginVersion.published))
        .order_by(is_own.desc(), is_shared.desc(), PluginVersion.id.desc())
    )


def newest_versions(session: Session, course_id: int) -> list[PluginVersion]:
    """One for each plugin that the course sees."""
    newest: dict[int, PluginVersion] = {}
    for version in session.scalars(visible_versions(course_id)):
        newest.setdefault(version.plugin_id, version)
    return list(newest.values())


def versions_of(session: Session, course_id: int, plugin_id: int) -> list[PluginVersion]:
    """Those that the course sees, newest first."""
    return list(session.scalars(visible_versions(course_id).where(CoursePlugin.id == plugin_id)))


def pinned_versions(session: Session, version_id: int) -> list[PluginVersion]:
    pinned = select(PluginVersion).join(Pin).where(Pin.assignment_version_id == version_id)
    return list(session.scalars(pinned.order_by(PluginVersion.id)))


def usable_versions(
    session: Session, course_id: int, digests: Collection[str]
) -> list[PluginVersion]:
    """Those of these that the course sees, or that it pinned while it did."""
    found: dict[str, PluginVersion] = {}
    for query in _seen(course_id) if digests else ():
        for version in session.scalars(query.where(PluginVersion.digest.in_(digests))):
            found.setdefault(version.digest, version)
    return list(found.values())


def sees(session: Session, course_id: int, version_id: int) -> bool:
    this = PluginVersion.id == version_id
    return any(session.scalar(query.where(this).limit(1)) for query in _seen(course_id))


def unshadowed(plugins: Iterable[Plugin]) -> list[Plugin]:
    """Without those that share a prefix with an earlier one, or with an installed one."""
    taken = {name for plugin in installed_plugins() for name in plugin.manifest.offered_prefixes}
    kept = []
    for plugin in plugins:
        if taken.isdisjoint(plugin.manifest.offered_prefixes):
            taken.update(plugin.manifest.offered_prefixes)
            kept.append(plugin)
    return kept


def _seen(course_id: int) -> list[Select[PluginVersion]]:
    pinned = (
        select(PluginVersion)
        .join(Pin)
        .join(AssignmentVersion)
        .join(Assignment, Assignment.id == AssignmentVersion.assignment_id)
        .where(Assignment.course_id == course_id)
        .order_by(AssignmentVersion.id.desc())
    )
    return [pinned, visible_versions(course_id)]
