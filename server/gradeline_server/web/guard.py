"""The gate before every view: whatever no rule allows is denied."""

from flask import abort, current_app, g, redirect, request, url_for
from sqlalchemy import select
from sqlalchemy.orm import Session
from werkzeug import Response

from ..accounts.identity import caller_by_cookie, caller_by_token
from ..accounts.models import User
from ..courses import sections, student_view
from ..courses.models import Role
from ..courses.services import role_in
from ..database import storage_errors, utc_now
from ..exams import gate as exam_gate
from ..lti import reach as launch_reach
from ..operations.flags import maintenance_message
from ..refusal import Refusal
from .access import ANYONE, Visit
from .features import features
from .site import reading

OPEN_TO_ALL = {"web.asset", "operations.health"}
"""Routes that don't care who asks, and must answer while the database is down."""
OPEN_WHEN_ARCHIVED = {
    "courses.archive",
    "courses.copy",
    "courses.delete",
    "courses.view_as_student",
    "courses.view_as_staff",
    "terminals.submission_ticket",
}
"""The only changes that an archived course allows."""


def guard() -> Response | None:
    visit = g.visit = Visit(utc_now())
    if request.endpoint in OPEN_TO_ALL:
        return None
    route = features().routes.get(request.endpoint or "")
    is_read = request.method in ("GET", "HEAD")
    if route and not is_read:
        # The body comes first, so that waiting for the database never makes an upload late.
        request.max_content_length = request.max_form_memory_size = route.max_bytes
        with storage_errors():
            request.files  # noqa: B018
        visit.arrived_at = utc_now()

    by_token = takes_token()
    with reading() as session:
        visit.caller, visit.course_limit = (caller_by_token if by_token else caller_by_cookie)(
            session
        )
        if request.routing_exception:
            raise request.routing_exception
        if route is None:
            abort(403, "This page has no access rule.")
        if route.rule is not ANYONE:
            if visit.caller is None:
                abort(401)
            is_held = visit.caller.must_change_password and not by_token
            if is_held and visit.course_limit is None and request.endpoint != "accounts.password":
                return redirect(url_for("accounts.password"))
            if not visit.is_admin and (message := maintenance_message(session)):
                abort(503, message)
        _load_things(session, visit)

    if route.rule is not ANYONE:
        launch_reach.check(visit)
    if not route.rule.allows(visit):
        abort(403, f"This is only for {route.rule.who}.")
    if lobby := exam_gate.check(visit):
        return lobby
    if not by_token:
        current_app.extensions["csrf"].protect()
    is_change = not is_read and request.endpoint not in OPEN_WHEN_ARCHIVED
    if is_change and visit.course and visit.course.archived:
        raise Refusal("This course is archived, so it takes no uploads or changes.")
    return None


def takes_token() -> bool:
    """Whether the request is a program's, which sends a token and reads JSON."""
    route = features().routes.get(request.endpoint or "")
    return route.by_token if route else request.path.startswith("/api/")


def _load_things(session: Session, visit: Visit) -> None:
    """Swaps ids for rows. To an outsider, a course's things look as if they didn't exist."""
    arguments = request.view_args or {}
    courses = {}
    for name, kind in features().things.items():
        if name in arguments:
            thing = session.get(kind.model, arguments[name]) or abort(404)
            arguments[name] = visit.things[name] = thing
            if course := kind.course_of(session, thing):
                courses[course.id] = course
    if len(courses) > 1 or any(each.deleted_at for each in courses.values()):
        abort(404)
    for course in courses.values():
        visit.role = (visit.caller and role_in(session, course, visit.caller)) or abort(404)
        visit.course = course
        if visit.is_staff and not takes_token() and student_view.is_on(course):
            visit.role, visit.views_as_student = Role.STUDENT, True
        elif visit.role is Role.TA:
            visit.section_ids = sections.ids_of(session, course.id, visit.user.id)
    for name, thing in visit.things.items():
        hidden_from = features().things[name].hidden_from
        if hidden_from and hidden_from(session, thing, visit):
            abort(404)
    if visit.section_ids:
        _keep_to_sections(session, visit)


def _keep_to_sections(session: Session, visit: Visit) -> None:
    for name, thing in visit.things.items():
        reached = select(User.id).where(visit.reaches(User.id))
        if isinstance(thing, User):
            reached = reached.where(User.id == thing.id)
        elif owners_of := features().things[name].owners_of:
            reached = reached.where(User.id.in_(owners_of(thing)))
        else:
            continue
        if not session.scalar(select(reached.exists())):
            abort(404)
