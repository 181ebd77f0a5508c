"""Plugins in the API."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from ..api.routes import ApiRoutes, Listing
from ..courses.models import Course
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.paging import page_of
from ..web.site import reading, site
from ..web.transfers import uploads
from . import catalog
from .checks import upload_plugin
from .models import PluginCheck, PluginVersion

routes = ApiRoutes()


class PluginStepReply(BaseModel):
    use: str
    title: str
    options: dict[str, Any] = Field(description="A JSON Schema.")


class PluginReply(BaseModel):
    id: int
    name: str
    version: str
    digest: str
    published: bool
    steps: list[PluginStepReply]


class PluginCheckReply(BaseModel):
    id: int
    status: Literal["checking", "accepted", "refused"]
    error: str | None = Field(description="Why it was refused.")
    plugin: PluginReply | None = Field(description="The version that it became.")


@routes.read("/api/courses/<id:course>/plugins", STAFF)
def list_plugins(course: Course) -> Listing[PluginReply]:
    """Every version of the uploaded plugins that the course may use."""
    with reading() as session:
        page = page_of(session, catalog.visible_versions(course.id))
    return Listing(items=list(map(_plugin_reply, page.items)), next=page.next_url)


@routes.upload("/api/courses/<id:course>/plugins", INSTRUCTORS)
def create_plugin(course: Course) -> PluginCheckReply:
    """Uploads a zipped plugin. Poll the check that this gives until it is no longer `checking`."""
    check = upload_plugin(site().database, course.id, uploads(), actor_id=visit().user.id)
    return _check_reply(check)


@routes.read("/api/plugin-checks/<id:plugin_check>", STAFF)
def get_plugin_check(plugin_check: PluginCheck) -> PluginCheckReply:
    """How far the check of an uploaded plugin has come."""
    return _check_reply(plugin_check)


def _check_reply(check: PluginCheck) -> PluginCheckReply:
    version = check.plugin_version
    return PluginCheckReply.model_validate(
        {
            "id": check.id,
            "status": check.status,
            "error": check.error or None,
            "plugin": version and _plugin_reply(version),
        }
    )


def _plugin_reply(version: PluginVersion) -> PluginReply:
    return PluginReply(
        id=version.id,
        name=version.plugin.name,
        version=version.label,
        digest=version.digest,
        published=version.published,
        steps=[
            PluginStepReply(use=step.use, title=step.description.title, options=step.schema)
            for step in catalog.steps_of([version.checked.described])
        ],
    )
