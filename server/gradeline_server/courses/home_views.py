"""The home page: a student's work in all their courses, and everyone's list of courses."""

from datetime import UTC, datetime

from flask import render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, select

from ..assignments.models import Assignment
from ..deadlines.counting import counted
from ..deadlines.models import Accommodation
from ..deadlines.visibility import visible
from ..grades.grades import grades_from
from ..web.access import SIGNED_IN, visit
from ..web.forms import search_text
from ..web.paging import Page, page_of
from ..web.routes import Routes
from ..web.site import reading
from .models import Course, Member, Role
from .reach import gives_rights_to
from .services import IS_CURRENT, memberships_of, titled

routes = Routes()

NEVER = datetime.max.replace(tzinfo=UTC)


@routes.get("/", SIGNED_IN)
def home() -> ResponseReturnValue:
    studied = select(Member.course_id).join(Course).where(IS_CURRENT)
    studied = studied.where(gives_rights_to(visit().user.id), Member.role == Role.STUDENT)
    user_id, now = visit().user.id, visit().arrived_at
    with_extra_days = select(Accommodation.course_id).where(
        Accommodation.user_id == user_id, Accommodation.late_days > 0
    )
    has_budget = (Course.late_days > 0) | Course.id.in_(with_extra_days)
    with reading() as session:
        ids = session.scalars(studied).all()
        listed = select(Assignment).where(Assignment.course_id.in_(ids), visible(session, ids))
        work = session.scalars(listed).all()
        standings = counted(session, work, [user_id], now)
        grades = grades_from(session, work, standings, staff=False)
        budgeted = select(Course).where(Course.id.in_(ids), has_budget).order_by(Course.title)
        courses = session.scalars(budgeted).all()
    schedules = {each: standings[each.id, user_id].schedule for each in work}
    work = sorted(work, key=lambda each: (schedules[each].due_at or NEVER, each.id))
    return render_template(
        "courses/home.html",
        page=_own(IS_CURRENT),
        due=Page([each for each in work if not schedules[each].has_closed(now)], 1, False),
        closed=Page([each for each in work[::-1] if schedules[each].has_closed(now)], 1, False),
        standings=standings,
        own=grades,
        budgeted=courses,
    )


@routes.get("/courses/past", SIGNED_IN)
def past() -> ResponseReturnValue:
    """Archived courses, and the deleted ones that the caller can restore."""
    restorable = Course.deleted_at.is_(None) | (Member.role == Role.INSTRUCTOR)
    return render_template("courses/past.html", page=_own(~IS_CURRENT & restorable))


def _own(shown: ColumnElement[bool]) -> Page[Member]:
    with reading() as session:
        return page_of(session, memberships_of(visit().user).where(shown, titled(search_text())))
