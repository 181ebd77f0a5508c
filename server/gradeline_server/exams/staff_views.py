"""An exam's settings, and how each student's sitting stands."""

from typing import Any

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from .. import blobs
from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..courses.services import members_of
from ..deadlines.schedules import Calendar
from ..submissions.intake import hand_in
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import zip_download
from ..workbench.staff_views import SIGHTED_STAFF
from . import services
from .addresses import read_ranges
from .forms import AddedTimeForm, ExamForm
from .gate import caller_address
from .models import CollectedDraft, Exam, ExamStart
from .sittings import sittings_of

routes = Routes()


@routes.get("/assignments/<id:assignment>/exam", STAFF)
def overview(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        exam = session.get(Exam, assignment.id)
    addresses = "\n".join(exam.address_ranges) if exam else ""
    return _page(assignment, ExamForm(obj=exam, addresses=addresses))


@routes.post("/assignments/<id:assignment>/exam", INSTRUCTORS)
def save(assignment: Assignment) -> ResponseReturnValue:
    form, ranges = ExamForm(), []
    if form.accepted():
        with form.refusals_at(form.addresses):
            ranges = read_ranges(form.addresses.data or "")
    if not form.errors:
        with form.refusals_at(form.no_paste):
            with writing() as session:
                services.set_exam(
                    session,
                    assignment,
                    address_ranges=ranges,
                    time_limit_minutes=form.time_limit_minutes.data,
                    editor_only=form.editor_only.data,
                    no_paste=form.no_paste.data,
                    actor_id=visit().user.id,
                )
            flash("The exam settings are saved.")
            return redirect(url_for("exams.overview", assignment=assignment))
    return _page(assignment, form)


@routes.post("/assignments/<id:assignment>/exam/<id:user>/minutes", INSTRUCTORS)
def add_time(assignment: Assignment, user: User) -> ResponseReturnValue:
    form = AddedTimeForm()
    if not form.accepted() or (minutes := form.minutes.data) is None:
        abort(400, f"Give a whole number of minutes, from 0 to {services.MAX_MINUTES:,}.")
    with refusals_flashed():
        with writing() as session:
            services.set_added_minutes(session, assignment, user, minutes, actor_id=visit().user.id)
        flash(f"{user.name} has {minutes} added minutes, as far as the assignment's close allows.")
    return _back(assignment)


@routes.post("/assignments/<id:assignment>/exam/<id:user>/undo", INSTRUCTORS)
def undo_start(assignment: Assignment, user: User) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            services.undo_start(session, assignment, user, actor_id=visit().user.id)
        flash(f"{user.name} can start again, with the full time. Their work so far is kept.")
    return _back(assignment)


@routes.get("/assignments/<id:assignment>/exam/<id:user>/draft", SIGHTED_STAFF)
def download_draft(assignment: Assignment, user: User) -> ResponseReturnValue:
    with reading() as session:
        held = session.get(CollectedDraft, (assignment.id, user.id)) or abort(404)
        files = blobs.get_files(session, held.files_digest or abort(404))
    return zip_download("draft", files)


@routes.post("/assignments/<id:assignment>/exam/<id:user>/draft", INSTRUCTORS)
def submit_draft(assignment: Assignment, user: User) -> ResponseReturnValue:
    with reading() as session:
        held = session.get(CollectedDraft, (assignment.id, user.id)) or abort(404)
        files = blobs.get_files(session, held.files_digest or abort(404))
    with refusals_flashed():
        hand_in(assignment, list(files.items()), on_behalf_of=user, as_of=held.ended_at)
        with writing() as session:
            held = session.get_one(CollectedDraft, (assignment.id, user.id))
            held.files_digest, held.obstacle = None, ""
        flash(f"The draft of {user.name} is submitted.")
    return _back(assignment)


def _back(assignment: Assignment) -> ResponseReturnValue:
    place: dict[str, Any] = {"q": search_text() or None, "page": request.args.get("page", type=int)}
    return redirect(url_for("exams.overview", assignment=assignment, **place))


def _page(assignment: Assignment, form: ExamForm) -> ResponseReturnValue:
    students = members_of(assignment.course, visit().reaches(Member.user_id), search_text())
    with reading() as session:
        exam = session.get(Exam, assignment.id)
        page = page_of(session, students.where(Member.role == Role.STUDENT))
        ids = [each.user_id for each in page.items]
        calendar = Calendar(session, [assignment])
        sittings = sittings_of(session, calendar, exam, ids, visit().arrived_at) if exam else {}
        starts, drafts = (
            {
                each.user_id: each
                for each in session.execute(
                    select(table.__table__).where(
                        table.assignment_id == assignment.id, table.user_id.in_(ids)
                    )
                )
            }
            for table in (ExamStart, CollectedDraft)
        )
    return form.page(
        "exams/overview.html",
        assignment=assignment,
        exam=exam,
        page=page,
        sittings=sittings,
        starts=starts,
        drafts=drafts,
        shows_drafts=SIGHTED_STAFF.allows(visit()),
        own_address=caller_address(),
    )
