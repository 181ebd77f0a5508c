"""Uploading a class's download, checking whose work is whose, and sending the outcome back."""

from collections import Counter

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_lms import HOW_TO_RETURN, MAX_TABLE_BYTES, Lms
from gradeline_pipeline.assignments.importing import IMPORT_REMARKS
from gradeline_sdk import decode
from sqlalchemy import func, select

from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..grades.archives import streamed_zip
from ..refusal import Refusal
from ..submissions.models import Submission
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed
from ..web.paging import page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, site
from ..web.transfers import download, streamed_zip_download
from . import services
from .forms import DownloadForm
from .matching import Clues, matches, students_of
from .models import ImportedWork, LmsImport
from .reading import MAX_DOWNLOAD_BYTES, MAX_STUDENTS, keep

routes = Routes(lms_import=Thing(LmsImport, lambda session, made: made.assignment.course))


@routes.helper
def import_remarks(assignment: Assignment) -> list[str]:
    """What was lost or guessed when the assignment was made of another grader's files."""
    return decode(current_folder(assignment).files.get(IMPORT_REMARKS, b"")).splitlines()


@routes.form("/assignments/<id:assignment>/imports", INSTRUCTORS, max_bytes=MAX_DOWNLOAD_BYTES)
def upload(assignment: Assignment) -> ResponseReturnValue:
    form = DownloadForm()
    if form.accepted():
        with form.refusals_at(form.files):
            if not (file := request.files.get("files")):
                raise Refusal("Choose the zip that you downloaded from the LMS.")
            table = request.files.get("gradebook")
            gradebook = (table.filename or "", table.read(MAX_TABLE_BYTES + 1)) if table else None
            folder = current_folder(assignment)
            made = keep(site().database, assignment.id, folder, file.stream, gradebook)
            return redirect(url_for("imports.show", lms_import=made))
    earlier = select(LmsImport).filter_by(assignment_id=assignment.id).order_by(LmsImport.id.desc())
    with reading() as session:
        page = page_of(session, earlier)
    return form.page("imports/upload.html", assignment=assignment, page=page)


@routes.get("/imports/<id:lms_import>", INSTRUCTORS)
def show(lms_import: LmsImport) -> str:
    ungraded = (
        select(func.count())
        .join_from(ImportedWork, Submission)
        .where(ImportedWork.import_id == lms_import.id, Submission.current_result_id.is_(None))
    )
    with reading() as session:
        works = services.works_of(session, lms_import)
        students = students_of(session, lms_import.assignment.course_id)
        waiting = session.scalar(ungraded)
    # Work that is handed in still takes part, so that its student is suggested for no other.
    found = zip(works, matches([Clues(**work.clues) for work in works], students), strict=True)
    readable = [(work, it) for work, it in found if work.files_digest and not work.submission_id]
    pending = [(work, it) for work, it in readable if not work.problem]
    return render_template(
        "imports/show.html",
        made=lms_import,
        assignment=lms_import.assignment,
        students=students,
        done=[work for work in works if work.submission_id],
        unusable=[work for work in works if not work.files_digest],
        flawed=[(work, it.student) for work, it in readable if work.problem],
        sure=[(work, it.student) for work, it in pending if it.student and not it.by_name],
        unsure=[(work, it.student) for work, it in pending if it.by_name or not it.student],
        ungraded=waiting,
        how_to_return=HOW_TO_RETURN[Lms(lms_import.lms)],
    )


@routes.post("/imports/<id:lms_import>", INSTRUCTORS, max_bytes=MAX_STUDENTS * 200)
def confirm(lms_import: LmsImport) -> ResponseReturnValue:
    with refusals_flashed():
        owners = _owners(lms_import)
        now = visit().arrived_at
        count = services.hand_in(site().database, lms_import, owners, visit().user.id, now)
        flash(f"Handed in {count:,}.")
        return redirect(url_for("imports.show", lms_import=lms_import))
    return show(lms_import), 422


@routes.get("/imports/<id:lms_import>/gradebook", INSTRUCTORS)
def gradebook(lms_import: LmsImport) -> ResponseReturnValue:
    if not lms_import.gradebook_digest:
        abort(404)
    column, filled, problem = request.args.get("column", "").strip() or None, None, ""
    try:
        with reading() as session:
            name, filled = services.filled_gradebook(
                session, lms_import, column, visit().arrived_at
            )
        if "download" in request.args:
            return download(name, filled.content)
    except Refusal as refusal:
        problem = str(refusal)
    values = {"column": column, "filled": filled, "problem": problem}
    return render_template(
        "imports/gradebook.html", made=lms_import, assignment=lms_import.assignment, **values
    )


@routes.get("/imports/<id:lms_import>/feedback", INSTRUCTORS)
def feedback(lms_import: LmsImport) -> ResponseReturnValue:
    files = services.feedback_files(site().database, lms_import, visit().arrived_at)
    return streamed_zip_download("feedback", streamed_zip(files))


def _owners(made: LmsImport) -> dict[int, int]:
    """The student whom the form names for each work that is still to be handed in."""
    with reading() as session:
        works = services.works_of(session, made)
        ids = {it.username: it.id for it in students_of(session, made.assignment.course_id)}
    typed = {
        work.id: request.form.get(f"work-{work.id}", "").strip().lower()
        for work in works
        if work.files_digest and not work.submission_id
    }
    if unknown := [name for name in typed.values() if name and name not in ids]:
        raise Refusal(f"No student of this course has the username {', '.join(unknown[:5])}.")
    owners = {id: ids[name] for id, name in typed.items() if name}
    claims = Counter([*owners.values(), *(work.user_id for work in works)])
    if twice := [name for name in typed.values() if name and claims[ids[name]] > 1]:
        raise Refusal(f"{twice[0]} is given for two people's work. Nothing was handed in.")
    return owners
