"""Publishing an assignment, and its settings."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..courses.models import Course
from ..deadlines.forms import SettingsForm
from ..deadlines.schedules import Calendar
from ..deadlines.services import set_terms, setting
from ..editor.saving import require_current
from ..marking.rubric_files import with_rubric
from ..plugins.pins import portable_files
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, site, writing
from ..web.transfers import MAX_REQUEST_BYTES, uploads, zip_download
from . import services
from .folders import uploaded_folder
from .forms import AssignmentForm, FolderForm
from .models import Assignment, AssignmentVersion

routes = Routes(
    version=Thing(
        AssignmentVersion,
        lambda session, version: session.get_one(Assignment, version.assignment_id).course,
    )
)


@routes.form("/courses/<id:course>/assignments/new", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def add(course: Course) -> ResponseReturnValue:
    form = AssignmentForm()
    if form.accepted():
        with form.refusals_at(form.files):
            folder = uploaded_folder(
                site().database, course.id, uploads(), actor_id=visit().user.id
            )
            assignment = services.add_assignment(
                site().database,
                course.id,
                folder,
                actor_id=visit().user.id,
                then=setting(form.times, visit().user.id),
            )
            flash("The assignment is published. Upload a solution here to try it.")
            return redirect(url_for("assignments.show", assignment=assignment))
    return form.page("assignments/add.html")


@routes.form("/assignments/<id:assignment>/settings", INSTRUCTORS)
def settings(assignment: Assignment) -> ResponseReturnValue:
    form = SettingsForm.of(assignment)
    if not form.accepted():
        with reading() as session:
            last_close = Calendar(session, [assignment]).last_close(assignment)
        return form.page("assignments/settings.html", assignment=assignment, last_close=last_close)
    with writing() as session:
        set_terms(session, assignment.id, form.times, form.policy, actor_id=visit().user.id)
    flash("The settings are saved. Every grade follows at once.")
    return redirect(url_for("assignments.settings", assignment=assignment))


@routes.post("/assignments/<id:assignment>/release", INSTRUCTORS)
def release(assignment: Assignment) -> ResponseReturnValue:
    released = request.form.get("released") == "yes"
    with writing() as session:
        services.set_released(session, assignment.id, released, actor_id=visit().user.id)
    flash("The results are released." if released else "The release is taken back.")
    return redirect(url_for("assignments.settings", assignment=assignment))


@routes.get("/assignments/<id:assignment>/versions", STAFF)
def versions(assignment: Assignment) -> ResponseReturnValue:
    return _versions_page(assignment, FolderForm())


@routes.post("/assignments/<id:assignment>/versions", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def add_version(assignment: Assignment) -> ResponseReturnValue:
    form = FolderForm()
    with form.refusals_at(form.files):
        folder = uploaded_folder(
            site().database,
            assignment.course_id,
            uploads(),
            assignment.current_version,
            actor_id=visit().user.id,
        )
        over_id = request.form.get("over", assignment.current_version_id, type=int)
        if services.add_version(
            site().database,
            assignment.id,
            folder,
            actor_id=visit().user.id,
            first=lambda session: require_current(session, assignment.id, over_id),
        ):
            flash(
                "New uploads now use this version. To apply it to earlier ones, regrade in Scores."
            )
        else:
            flash("Those files are the same as the current version, so nothing changed.")
        return redirect(url_for("assignments.versions", assignment=assignment))
    return _versions_page(assignment, form)


@routes.get("/versions/<id:version>/download", STAFF)
def download(version: AssignmentVersion) -> ResponseReturnValue:
    with reading() as session:
        files = with_rubric(session, version, portable_files(session, version))
    return zip_download(f"{version.title} v{version.number}", files)


def _versions_page(assignment: Assignment, form: FolderForm) -> ResponseReturnValue:
    own = select(AssignmentVersion).filter_by(assignment_id=assignment.id)
    with reading() as session:
        page = page_of(session, own.order_by(AssignmentVersion.number.desc()))
    return form.page("assignments/versions.html", assignment=assignment, page=page)
