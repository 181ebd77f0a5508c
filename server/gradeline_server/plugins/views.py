"""A course's plugins: uploading one, following its check, and each version's page."""

from typing import Any

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_pipeline import installed_plugins
from sqlalchemy.orm import Session

from .. import blobs
from ..courses.models import Course
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import reading, site, writing
from ..web.transfers import MAX_REQUEST_BYTES, download, uploads, zip_download
from . import catalog, lists, services
from .checks import upload_plugin
from .forms import PluginForm
from .models import PluginCheck, PluginVersion
from .options import option_rows

routes = Routes(
    # Several courses may see a version, so each view checks that its own does.
    plugin_version=Thing(PluginVersion, lambda session, version: None),
    plugin_check=Thing(PluginCheck, lambda session, check: session.get(Course, check.course_id)),
)
routes.helper(option_rows)
routes.helper(catalog.steps_of)

VERSION = "/courses/<id:course>/plugins/<id:plugin_version>"


@routes.get("/courses/<id:course>/plugins", STAFF)
def index(course: Course) -> ResponseReturnValue:
    return _index_page(course, PluginForm())


@routes.post("/courses/<id:course>/plugins", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def upload(course: Course) -> ResponseReturnValue:
    form = PluginForm()
    with form.refusals_at(form.files):
        check = upload_plugin(site().database, course.id, uploads(), actor_id=visit().user.id)
        return redirect(url_for("plugins.check", plugin_check=check))
    return _index_page(course, form)


@routes.get("/plugin-checks/<id:plugin_check>", STAFF)
def check(plugin_check: PluginCheck) -> ResponseReturnValue:
    return render_template("plugins/check.html", **_state(plugin_check))


@routes.get("/plugin-checks/<id:plugin_check>/state", STAFF)
def check_state(plugin_check: PluginCheck) -> ResponseReturnValue:
    """The part of the page that changes, for its script to poll."""
    return render_template("plugins/state.html", **_state(plugin_check))


@routes.get(VERSION, STAFF)
def show(course: Course, plugin_version: PluginVersion) -> ResponseReturnValue:
    plugin = plugin_version.plugin
    with reading() as session:
        _require_seen(session, course, plugin_version)
        return render_template(
            "plugins/show.html",
            version=plugin_version,
            is_own=plugin.course_id == course.id,
            versions=catalog.versions_of(session, course.id, plugin.id),
            assignments=lists.assignments_using(session, course.id, plugin_version.id),
            is_in_use=services.is_in_use(session, plugin_version.id),
            shared_with=lists.shared_with(session, plugin.id),
            taught=lists.taught_by(session, visit().user.id),
        )


@routes.get(f"{VERSION}/download", STAFF)
def download_version(course: Course, plugin_version: PluginVersion) -> ResponseReturnValue:
    with reading() as session:
        _require_seen(session, course, plugin_version)
        sent = blobs.get_named(session, plugin_version.upload_digest)
        if len(sent) == 1:
            return download(*sent[0])
        files = blobs.get_files(session, plugin_version.checked.files_digest)
    return zip_download(plugin_version.title, files)


@routes.post(f"{VERSION}/delete", INSTRUCTORS)
def delete(course: Course, plugin_version: PluginVersion) -> ResponseReturnValue:
    _require_own(course, plugin_version)
    with refusals_flashed():
        with writing() as session:
            services.delete_version(session, plugin_version.id, actor_id=visit().user.id)
        flash(f"{plugin_version.title} is deleted.")
        return redirect(url_for("plugins.index", course=course))
    return redirect(url_for("plugins.show", course=course, plugin_version=plugin_version))


@routes.post(f"{VERSION}/share", INSTRUCTORS)
def share(course: Course, plugin_version: PluginVersion) -> ResponseReturnValue:
    _require_own(course, plugin_version)
    shared, actor_id = request.form.get("shared") == "yes", visit().user.id
    with refusals_flashed():
        with writing() as session:
            choices = (
                lists.taught_by(session, actor_id)
                if shared
                else lists.shared_with(session, plugin_version.plugin_id)
            )
            by_id = {each.id: each for each in choices if each.id != course.id}
            other = by_id.get(request.form.get("course", 0, type=int)) or abort(404)
            services.set_shared(session, plugin_version.id, other, shared, actor_id=actor_id)
        flash(f"{other.title} can {'now use' if shared else 'no longer add'} this plugin.")
    return redirect(url_for("plugins.show", course=course, plugin_version=plugin_version))


def _index_page(course: Course, form: PluginForm) -> ResponseReturnValue:
    with reading() as session:
        return form.page(
            "plugins/index.html",
            versions=catalog.newest_versions(session, course.id),
            checks=lists.recent_checks(session, course.id),
            installed=installed_plugins(),
        )


def _state(check: PluginCheck) -> dict[str, Any]:
    with reading() as session:
        return {"check": check, "place": lists.place_of(session, check)}


def _require_seen(session: Session, course: Course, version: PluginVersion) -> None:
    if not catalog.sees(session, course.id, version.id):
        abort(404)


def _require_own(course: Course, version: PluginVersion) -> None:
    if version.plugin.course_id != course.id:
        abort(404)
