"""The audit log's pages: a course's for its instructors, and the site's for administrators."""

from flask import render_template
from flask.typing import ResponseReturnValue
from sqlalchemy import Select, select

from ..courses.models import Course
from ..web.access import ADMINS, INSTRUCTORS
from ..web.forms import search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading
from .models import AuditEntry

routes = Routes()


@routes.get("/courses/<id:course>/audit", INSTRUCTORS)
def course_log(course: Course) -> ResponseReturnValue:
    return _page(select(AuditEntry).filter_by(course_id=course.id))


@routes.get("/admin/audit", ADMINS)
def site_log() -> ResponseReturnValue:
    return _page(select(AuditEntry))


def _page(entries: Select[AuditEntry]) -> str:
    if text := search_text():
        entries = entries.where(AuditEntry.text.icontains(text, autoescape=True))
    with reading() as session:
        page = page_of(session, entries.order_by(AuditEntry.id.desc()))
    return render_template("audit/log.html", page=page)
