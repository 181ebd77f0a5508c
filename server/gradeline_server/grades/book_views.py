"""The gradebook, one student's row of it, its exports and its settings."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.services import assignments_of
from ..audit.services import record
from ..courses import sections
from ..courses.models import Course
from ..web.access import INSTRUCTORS, MEMBERS, STAFF, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import download
from .archives import safe_name
from .book import book_of
from .exports import gradebook_rows
from .forms import scheme_form, scheme_from
from .scheme import save_scheme, scheme_of
from .spreadsheets import Row, as_csv, as_xlsx
from .students import is_student, searched, students_of

routes = Routes()


@routes.get("/courses/<id:course>/gradebook", STAFF)
def gradebook(course: Course) -> ResponseReturnValue:
    with reading() as session:
        book = book_of(session, course)
        page = page_of(session, searched(students_of(course.id), course.id), book.page_size)
        return render_template(
            "grades/gradebook.html",
            book=book,
            page=page,
            rows=book.rows(session, [each.id for each in page.items]),
            section_names=[] if visit().section_ids else sections.names_in(session, course.id),
        )


@routes.get("/courses/<id:course>/grades", MEMBERS)
def own_row(course: Course) -> ResponseReturnValue:
    with reading() as session:
        return _row_page(session, course, visit().user)


@routes.get("/courses/<id:course>/grades/<id:user>", STAFF)
def student_row(course: Course, user: User) -> ResponseReturnValue:
    with reading() as session:
        if not is_student(session, course.id, user.id):
            abort(404)
        return _row_page(session, course, user)


@routes.get("/courses/<id:course>/gradebook.csv", STAFF)
def export_csv(course: Course) -> ResponseReturnValue:
    return download(f"{safe_name(course.title)} grades.csv", as_csv(_table(course)))


@routes.get("/courses/<id:course>/gradebook.xlsx", STAFF)
def export_xlsx(course: Course) -> ResponseReturnValue:
    return download(f"{safe_name(course.title)} grades.xlsx", as_xlsx("Grades", _table(course)))


@routes.form("/courses/<id:course>/gradebook/settings", INSTRUCTORS)
def settings(course: Course) -> ResponseReturnValue:
    with reading() as session:
        assignments = session.scalars(assignments_of(course)).all()
        form = scheme_form(scheme_of(session, course.id), assignments)
    if not form.accepted():
        return form.page("grades/settings.html", assignments=assignments)
    with writing() as session:
        save_scheme(session, course.id, scheme_from(form, assignments))
        text = "Changed the gradebook's weights and letters."
        record(session, "grade", text, actor_id=visit().user.id, course_id=course.id)
    flash("Saved. Every total now follows these settings.")
    return redirect(url_for("grades.gradebook", course=course))


def _row_page(session: Session, course: Course, user: User) -> str:
    book = book_of(session, course)
    row = book.rows(session, [user.id])[user.id]
    return render_template("grades/row.html", book=book, user=user, row=row)


def _table(course: Course) -> list[Row]:
    with reading() as session:
        return gradebook_rows(session, course, book_of(session, course))
