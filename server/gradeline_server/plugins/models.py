"""Uploaded plugins, their immutable versions, and the assignment versions that pin them."""

from datetime import datetime
from functools import cached_property

from gradeline_pipeline import PluginDescription, UploadedPlugin
from sqlalchemy import ForeignKey, String, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ..courses.models import Course
from ..database import Base


class CheckedPlugin(Base):
    """Files that passed the check, uploaded alone or inside an assignment. It never changes."""

    __tablename__ = "checked_plugins"

    digest: Mapped[str] = mapped_column(String(64), primary_key=True)
    """The description's."""
    files_digest: Mapped[str] = mapped_column(String(64))
    description_json: Mapped[str] = mapped_column(Text)

    @cached_property
    def described(self) -> UploadedPlugin:
        """Without its files, so it can be read about but not run."""
        return UploadedPlugin(PluginDescription.model_validate_json(self.description_json))


class CoursePlugin(Base):
    """A name in one course. Only that course's instructors add versions to it."""

    __tablename__ = "plugins"
    __table_args__ = (UniqueConstraint("course_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    name: Mapped[str] = mapped_column(String(40))

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)


class PluginShare(Base):
    """A further course that may use every version of a plugin."""

    __tablename__ = "plugin_shares"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    plugin_id: Mapped[int] = mapped_column(ForeignKey("plugins.id"), primary_key=True)


class PluginVersion(Base):
    __tablename__ = "plugin_versions"
    # A deleted version's address must never come to mean another.
    __table_args__ = (UniqueConstraint("plugin_id", "label"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    plugin_id: Mapped[int] = mapped_column(ForeignKey("plugins.id"))
    label: Mapped[str] = mapped_column(String(40))
    """The `version` in its plugin.toml."""
    digest: Mapped[str] = mapped_column(ForeignKey("checked_plugins.digest"), index=True)
    upload_digest: Mapped[str] = mapped_column(String(64))
    """The files as they were sent, for `blobs.get_named`."""
    published: Mapped[bool] = mapped_column(default=False)
    """An administrator has offered it to every course."""
    created_at: Mapped[datetime]

    plugin: Mapped[CoursePlugin] = relationship(lazy="joined", innerjoin=True)
    checked: Mapped[CheckedPlugin] = relationship(lazy="joined", innerjoin=True)

    @property
    def title(self) -> str:
        return f"{self.plugin.name} {self.label}"

    @property
    def prefixes(self) -> set[str]:
        return set(self.checked.described.manifest.offered_prefixes)


class Pin(Base):
    __tablename__ = "plugin_pins"

    assignment_version_id: Mapped[int] = mapped_column(
        ForeignKey("assignment_versions.id"), primary_key=True
    )
    plugin_version_id: Mapped[int] = mapped_column(
        ForeignKey("plugin_versions.id"), primary_key=True, index=True
    )


class PluginCheck(Base):
    """A plugin on its way through a worker's sandbox, and what came of it."""

    __tablename__ = "plugin_checks"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    actor_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    title: Mapped[str] = mapped_column(Text)
    files_digest: Mapped[str] = mapped_column(String(64))
    upload_digest: Mapped[str | None] = mapped_column(String(64))
    """None for a plugin inside an assignment, which doesn't join the course's."""
    created_at: Mapped[datetime]
    status: Mapped[str] = mapped_column(String(20), default="checking")
    """Then `accepted` or `refused`."""
    error: Mapped[str] = mapped_column(Text, default="")
    plugin_version_id: Mapped[int | None] = mapped_column(ForeignKey("plugin_versions.id"))

    plugin_version: Mapped[PluginVersion | None] = relationship(lazy="joined")
