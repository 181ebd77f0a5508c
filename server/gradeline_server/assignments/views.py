"""What a course's members see of its assignments."""

from flask import abort, g, render_template, url_for
from flask.typing import ResponseReturnValue
from gradeline_sdk import under
from sqlalchemy import func

from ..courses.models import Course
from ..deadlines.visibility import is_hidden, visible
from ..refusal import Refusal
from ..submissions.models import StoredResult
from ..web import markdown
from ..web.access import MEMBERS, visit
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, site
from ..web.transfers import zip_download
from .fitting import lacking
from .folders import Folder, stored_folder
from .models import Assignment, AssignmentVersion
from .services import assignments_of

routes = Routes(assignment=Thing(Assignment, lambda session, it: it.course, hidden_from=is_hidden))


@routes.helper
def files_lacking(assignment: Assignment) -> list[str]:
    """The required files that the caller's latest submission doesn't have."""
    folder = current_folder(assignment)
    with reading() as session:
        return lacking(session, assignment, folder, visit().user.id)


@routes.helper
def was_only_collected(result: StoredResult) -> bool:
    """Whether its version has no steps, so that its 0 is no score."""
    if result.score or result.factors or (result.max_score and not result.provisional):
        return False
    known: dict[int, bool] = g.setdefault("versions_without_steps", {})
    if result.version_id not in known:
        with reading() as session:
            version = session.get_one(AssignmentVersion, result.version_id)
        try:
            known[version.id] = not stored_folder(site().database, version).steps
        except Refusal:  # Its steps are why it can't be read.
            known[version.id] = False
    return known[result.version_id]


def current_folder(assignment: Assignment) -> Folder:
    return stored_folder(site().database, assignment.current_version)


def assignment_page(assignment: Assignment, refusal: str = "") -> str:
    folder = current_folder(assignment)
    return render_template(
        "assignments/show.html",
        assignment=assignment,
        statement=markdown.to_html(
            folder.statement, url_for("assignments.image", assignment=assignment, image="")
        ),
        required_files=folder.required_files,
        has_starter=bool(under(folder.files, "starter")),
        only_collects=not folder.steps,
        refusal=refusal,
    )


@routes.get("/courses/<id:course>", MEMBERS)
def index(course: Course) -> ResponseReturnValue:
    with reading() as session:
        is_over = func.coalesce(Assignment.closes_at, Assignment.due_at) < visit().arrived_at
        listed = assignments_of(course).where(visible(session, [course.id])).order_by(None)
        order = func.coalesce(is_over, False), Assignment.due_at.nulls_last(), Assignment.id
        page = page_of(session, listed.order_by(*order))
    return render_template("assignments/index.html", page=page)


@routes.get("/assignments/<id:assignment>", MEMBERS)
def show(assignment: Assignment) -> ResponseReturnValue:
    return assignment_page(assignment)


@routes.get("/assignments/<id:assignment>/starter", MEMBERS)
def starter(assignment: Assignment) -> ResponseReturnValue:
    files = under(current_folder(assignment).files, "starter") or abort(404)
    return zip_download(f"{assignment.current_version.title} starter", files)
