"""One click to enter as each role, and to upload each sample."""

from collections.abc import Mapping

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..accounts.identity import sign_browser_in
from ..accounts.services import require_user
from ..assignments.models import Assignment
from ..courses.models import Course, Role
from ..courses.services import role_in
from ..operations.flags import is_demo
from ..submissions.views import hand_in_and_show
from ..web.access import ANYONE, MEMBERS
from ..web.routes import Routes
from ..web.site import reading
from ..web.transfers import zip_download, zipped
from .classroom import EXAM, LAB, PROJECT, example
from .examples import Sample, featured_names
from .pacing import progress_of
from .services import read_mark

routes = Routes()


@routes.helper
def demo_roles() -> list[Role]:
    return list(Role)


@routes.helper
def samples_of(assignment: Assignment) -> Mapping[str, Sample]:
    with reading() as session:
        published = read_mark(session)[1] if is_demo(session) else {}
    names = [name for name, (made, _) in published.items() if made == assignment.id]
    return example(names[0]).samples if names else {}


@routes.helper
def is_demo_course(course: Course | None) -> bool:
    with reading() as session:
        return course is not None and is_demo(session) and read_mark(session)[0] == course.id


@routes.get("/courses/<id:course>/tour", MEMBERS)
def tour(course: Course) -> ResponseReturnValue:
    if not is_demo_course(course):
        return redirect(url_for("assignments.index", course=course))
    with reading() as session:
        progress, (first, _) = progress_of(session), read_mark(session)[1][featured_names()[0]]
    lab, project, exam = map(progress.ids.get, (LAB, PROJECT, EXAM))
    return render_template(
        "demo/tour.html", progress=progress, first=first, lab=lab, project=project, exam=exam
    )


@routes.post("/demo/enter", ANYONE)
def enter() -> ResponseReturnValue:
    with reading() as session:
        if not is_demo(session) or request.form.get("role") not in list(Role):
            abort(404)
        user = require_user(session, request.form["role"])
        course = session.get_one(Course, read_mark(session)[0])
        is_member = role_in(session, course, user) is not None
    sign_browser_in(user)
    return redirect(
        url_for("assignments.index", course=course) if is_member else url_for("courses.home")
    )


@routes.post("/assignments/<id:assignment>/samples/<name>", MEMBERS)
def upload_sample(assignment: Assignment, name: str) -> ResponseReturnValue:
    sample = samples_of(assignment).get(name) or abort(404)
    return hand_in_and_show(assignment, [(f"{name}.zip", zipped(sample.files))])


@routes.get("/assignments/<id:assignment>/samples/<name>", MEMBERS)
def download_sample(assignment: Assignment, name: str) -> ResponseReturnValue:
    sample = samples_of(assignment).get(name) or abort(404)
    return zip_download(name, sample.files)
