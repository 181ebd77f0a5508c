"""A course's LMS tab: what it is linked to, and what has become of its grades."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, case, func, select, update
from sqlalchemy.orm import joinedload

from ..courses.models import Course
from ..database import utc_now
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed
from ..web.paging import Page, page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import contexts, enrolling, outbox, people, tickets
from .models import Context, GradeColumn, Platform, Score

routes = Routes(
    lms_course=Thing(Context, lambda session, context: context.course),
    lms_column=Thing(GradeColumn, lambda session, column: column.context.course),
)


@routes.helper
def has_lms() -> bool:
    with reading() as session:
        return session.scalar(select(Platform.id).limit(1)) is not None


@routes.helper
def lms_has_failures() -> bool:
    course = visit().course
    assert course is not None
    with reading() as session:
        return session.scalar(select(Score.user_id).where(_failed(course)).limit(1)) is not None


@routes.get("/courses/<id:course>/lms", STAFF)
def course(course: Course) -> ResponseReturnValue:
    return _show(course)


@routes.post("/courses/<id:course>/lms", INSTRUCTORS)
def make_code(course: Course) -> ResponseReturnValue:
    with writing() as session:
        facts = {"course": course.id, "maker": visit().user.id}
        code = tickets.issue(session, tickets.Kind.CODE, facts)
    return _show(course, code)


@routes.form("/courses/<id:course>/lms/matches", INSTRUCTORS)
def matches(course: Course) -> ResponseReturnValue:
    if request.method == "POST":
        with refusals_flashed():
            with writing() as session:
                keys = set(request.form.getlist("pair"))
                count = enrolling.match(session, course.id, keys, visit().user)
            flash(f"Students connected: {count}.")
        return redirect(url_for("lti.matches", course=course))
    with reading() as session:
        page = page_of(session, enrolling.doubtful(course.id))
        alike = [each.lookalike for each in page.items]
        allowed = people.matchable(session, course.id, alike, visit().user)
    return render_template("lti/matches.html", page=page, allowed=allowed, key_of=enrolling.key_of)


@routes.post("/lms/courses/<id:lms_course>/sync", INSTRUCTORS)
def sync(lms_course: Context) -> ResponseReturnValue:
    with writing() as session:
        session.execute(update(Context).filter_by(id=lms_course.id).values(sync_at=utc_now()))
    return _back("The roster is being read. Reload in a moment.")


@routes.post("/lms/courses/<id:lms_course>/unlink", INSTRUCTORS)
def unlink(lms_course: Context) -> ResponseReturnValue:
    with writing() as session:
        contexts.unlink(session, lms_course.id, actor_id=visit().user.id)
    return _back(f"{lms_course.title} is unlinked.")


@routes.post("/courses/<id:course>/lms/retry", STAFF)
def retry(course: Course) -> ResponseReturnValue:
    with writing() as session:
        outbox.send_again(session, _failed(course))
    return _back("They are being tried again. Reload in a moment.")


@routes.post("/lms/columns/<id:lms_column>/send", INSTRUCTORS)
def resend(lms_column: GradeColumn) -> ResponseReturnValue:
    with writing() as session:
        outbox.send_again(session, Score.column_id == lms_column.id)
    return _back("They are being sent again. Reload in a moment.")


@routes.post("/lms/columns/<id:lms_column>/forget", INSTRUCTORS)
def forget(lms_column: GradeColumn) -> ResponseReturnValue:
    with writing() as session:
        if column := session.get(GradeColumn, lms_column.id):
            contexts.drop_column(session, column)
    return _back("The column is forgotten.")


def _failed(course: Course) -> ColumnElement[bool]:
    columns = select(GradeColumn.id).join(Context).where(Context.course_id == course.id)
    waiting = Score.column_id.in_(columns) & Score.next_try_at.is_not(None)
    return waiting & (Score.error != "") & visit().reaches(Score.user_id)


def _back(message: str) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for("lti.course", course=visit().course))


def _show(course: Course, code: str | None = None) -> str:
    linked = select(Context).filter_by(course_id=course.id).order_by(Context.id)
    columns = select(GradeColumn).join(Context).where(Context.course_id == course.id)
    is_sent = Score.next_try_at.is_(None)
    kinds = is_sent & Score.points.is_not(None), ~is_sent & (Score.error == ""), Score.error != ""
    counted = (
        select(Score.column_id, *(func.count(case((each, 1))) for each in kinds))
        .where(Score.column_id.in_(columns.with_only_columns(GradeColumn.id)))
        .where(visit().reaches(Score.user_id))
        .group_by(Score.column_id)
    )
    failures = select(Score).where(_failed(course)).order_by(Score.column_id, Score.subject)
    failures = failures.options(joinedload(Score.user), joinedload(Score.column))
    doubtful = select(func.count()).select_from(enrolling.doubtful(course.id).subquery())
    with reading() as session:
        counts = {column_id: rest for column_id, *rest in session.execute(counted)}
        rows = [
            (each, *counts.get(each.id, (0, 0, 0)))
            for each in session.scalars(columns.order_by(GradeColumn.id))
        ]
        facts = {
            "contexts": Page(session.scalars(linked).all(), 1, False),
            "failures": page_of(session, failures),
            "doubtful_count": session.scalar(doubtful),
        }
    return render_template("lti/course.html", columns=Page(rows, 1, False), code=code, **facts)
