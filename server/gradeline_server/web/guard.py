"""The gate before every view: whatever no rule allows is denied."""

from collections.abc import Callable
from typing import Any

from flask import abort, current_app, g, redirect, request, url_for
from sqlalchemy import select
from sqlalchemy.orm import Session
from werkzeug import Response

from ..accounts.identity import Caller, caller_by_cookie, caller_by_token
from ..accounts.models import User
from ..courses import sections, student_view
from ..courses.models import Role
from ..courses.services import role_in
from ..database import storage_errors, utc_now
from ..exams import gate as exam_gate
from ..lti import reach as launch_reach
from ..operations.flags import maintenance_message
from ..refusal import Refusal
from .access import ANYONE, Rule, Visit
from .features import features
from .routes import Shortcut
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
    if route and not _is_read():
        # The body comes first, so that waiting for the database never makes an upload late.
        request.max_content_length = request.max_form_memory_size = route.max_bytes
        with storage_errors():
            _body = request.get_data() if route.answer_failure else request.files
        visit.arrived_at = utc_now()
    find_caller = caller_by_token if takes_token() else caller_by_cookie
    rule, shortcut = (route.rule, route.shortcut) if route else (None, None)
    return admit(rule, find_caller, request.view_args or {}, shortcut)


def admit(
    rule: Rule | None,
    find_caller: Callable[[Session], Caller],
    arguments: dict[str, Any],
    shortcut: Shortcut | None = None,
) -> Response | None:
    """Every check of who may do what. `arguments` has the ids of the things that are named."""
    visit, by_token = g.visit, takes_token()
    with reading() as session:
        visit.caller, visit.course_limit = find_caller(session)
        if request.routing_exception:
            raise request.routing_exception
        if rule is None:
            abort(403, "This page has no access rule.")
        if rule is not ANYONE:
            if visit.caller is None:
                abort(401)
            is_held = visit.caller.must_change_password and not by_token
            if is_held and visit.course_limit is None and request.endpoint != "accounts.password":
                return redirect(url_for("accounts.password"))
            if not visit.is_admin and (message := maintenance_message(session)):
                abort(503, message)
            if shortcut and (reply := shortcut(session, **arguments)):
                return reply
        _load_things(session, visit, arguments)

    if rule is not ANYONE:
        launch_reach.check(visit)
    if not rule.allows(visit):
        abort(403, f"This is only for {rule.who}.")
    if lobby := exam_gate.check(visit):
        return lobby
    if not by_token:
        current_app.extensions["csrf"].protect()
    is_change = not _is_read() and request.endpoint not in OPEN_WHEN_ARCHIVED
    if is_change and visit.course and visit.course.archived:
        raise Refusal("This course is archived, so it takes no uploads or changes.")
    return None


def _is_read() -> bool:
    return request.method in ("GET", "HEAD")


def takes_token() -> bool:
    """Whether the request is a program's, which sends a token and reads JSON."""
    route = features().routes.get(request.endpoint or "")
    return route.by_token if route else request.path.startswith("/api/")


def _load_things(session: Session, visit: Visit, arguments: dict[str, Any]) -> None:
    """Swaps ids for rows. To an outsider, a course's things look as if they didn't exist."""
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
