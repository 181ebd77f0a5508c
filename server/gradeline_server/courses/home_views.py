"""The home page: a student's work in all their courses, and everyone's list of courses."""

from flask import render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, select

from ..assignments.deadlines import is_past_due
from ..assignments.models import Assignment
from ..web.access import SIGNED_IN, visit
from ..web.forms import search_text
from ..web.paging import Page, page_of
from ..web.routes import Routes
from ..web.site import reading
from .models import Course, Member, Role
from .services import IS_CURRENT, memberships_of, titled

routes = Routes()


@routes.get("/", SIGNED_IN)
def home() -> ResponseReturnValue:
    studied = select(Member.course_id).join(Course).where(IS_CURRENT)
    studied = studied.where(Member.user_id == visit().user.id, Member.role == Role.STUDENT)
    by_deadline = (
        select(Assignment)
        .where(Assignment.course_id.in_(studied))
        .order_by(Assignment.due_at.nulls_last(), Assignment.id)
    )
    with reading() as session:
        work = session.scalars(by_deadline).all()
    now = visit().arrived_at
    return render_template(
        "courses/home.html",
        page=_own(IS_CURRENT),
        due=Page([each for each in work if not is_past_due(each, now)], 1, False),
        closed=Page([each for each in reversed(work) if is_past_due(each, now)], 1, False),
    )


@routes.get("/courses/past", SIGNED_IN)
def past() -> ResponseReturnValue:
    """Archived courses, and the deleted ones that the caller can restore."""
    restorable = Course.deleted_at.is_(None) | (Member.role == Role.INSTRUCTOR)
    return render_template("courses/past.html", page=_own(~IS_CURRENT & restorable))


def _own(shown: ColumnElement[bool]) -> Page[Member]:
    with reading() as session:
        return page_of(session, memberships_of(visit().user).where(shown, titled(search_text())))
