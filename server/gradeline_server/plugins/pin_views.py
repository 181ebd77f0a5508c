"""The uploaded plugins of one assignment, and changing their versions."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..assignments.models import Assignment
from ..jobs.statistics import preparation_failures
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes
from ..web.site import reading, site
from . import catalog
from .models import PluginVersion
from .upgrades import repin

routes = Routes()


@routes.helper
def has_pins(assignment: Assignment) -> bool:
    with reading() as session:
        return bool(catalog.pinned_versions(session, assignment.current_version.id))


@routes.helper
def preparation_failure(assignment: Assignment) -> str | None:
    with reading() as session:
        return preparation_failures(session).get(assignment.current_version.id)


@routes.get("/assignments/<id:assignment>/plugins", STAFF)
def pins(assignment: Assignment) -> ResponseReturnValue:
    rows = []
    with reading() as session:
        for pinned in catalog.pinned_versions(session, assignment.current_version.id):
            versions = catalog.versions_of(session, assignment.course_id, pinned.plugin_id)
            newest = next((each for each in versions if each.id > pinned.id), None)
            previous = next((each for each in versions if each.id < pinned.id), None)
            rows.append((pinned, newest, previous))
    return render_template("plugins/pins.html", assignment=assignment, rows=rows)


@routes.post("/assignments/<id:assignment>/plugins/<id:plugin_version>", INSTRUCTORS)
def pin(assignment: Assignment, plugin_version: PluginVersion) -> ResponseReturnValue:
    with reading() as session:
        if not catalog.sees(session, assignment.course_id, plugin_version.id):
            abort(404)
    with refusals_flashed():
        repin(site().database, assignment, plugin_version, actor_id=visit().user.id)
        flash(
            f"New uploads now use {plugin_version.title}. "
            "To apply it to earlier ones, regrade in Scores."
        )
    return redirect(url_for("plugins.pins", assignment=assignment))
