"""Comparing and restoring an assignment's versions."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..accounts.models import User
from ..assignments.models import Assignment, AssignmentVersion
from ..plugins.pins import portable_files
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.differences import differences
from ..web.forms import refusals_flashed
from ..web.routes import Routes
from ..web.site import reading, site
from . import saving

routes = Routes()


@routes.helper
def author_of(version: AssignmentVersion) -> str:
    with reading() as session:
        return session.get_one(User, version.author_id).name if version.author_id else ""


@routes.helper
def version_with_id(version_id: int) -> AssignmentVersion:
    with reading() as session:
        return session.get_one(AssignmentVersion, version_id)


@routes.get("/versions/<id:version>", STAFF)
def compare(version: AssignmentVersion) -> ResponseReturnValue:
    """With the version whose number is `?since=`. Number 0 has no files."""
    since = request.args.get("since", version.number - 1, type=int)
    with reading() as session:
        assignment = session.get_one(Assignment, version.assignment_id)
        if not 0 <= since <= assignment.current_version.number:
            abort(404)
        own = select(AssignmentVersion).filter_by(assignment_id=assignment.id, number=since)
        other = session.scalar(own)
        old, new = portable_files(session, other) if other else {}, portable_files(session, version)
    return render_template(
        "editor/compare.html",
        assignment=assignment,
        version=version,
        since=since,
        changes=differences(old, new),
    )


@routes.post("/versions/<id:version>/restore", INSTRUCTORS)
def restore(version: AssignmentVersion) -> ResponseReturnValue:
    with refusals_flashed():
        over_id = request.form.get("over", type=int)
        if saving.restore(site().database, version, over_id, actor_id=visit().user.id):
            flash(f"Version {version.number} is restored, as a new version. New uploads use it.")
        else:
            flash(f"The current version is the same as version {version.number}.")
    return redirect(url_for("assignments.versions", assignment=version.assignment_id), 303)
