"""The end of a launch, in a tab of its own: the person is recognised, enrolled and signed in."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from ..accounts.credentials import refuse_if_suspended
from ..accounts.identity import sign_browser_in
from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..database import utc_now
from ..deadlines.visibility import is_hidden
from ..refusal import Refusal
from ..web.access import ANYONE, Visit, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from . import browser, contexts, enrolling, people, tickets
from .frames import not_from_an_lms, refused
from .launching import platform_in_use
from .messages import Launch
from .models import Context
from .tickets import Kind

routes = Routes()

OTHER_BROWSER = (
    "This browser did not begin this sign-in, or keeps no cookies for Gradeline. Go back to your "
    "LMS, and open the link there in a new tab."
)
NOT_LINKED = "Your instructor has not linked this course to Gradeline yet. Ask them, and try again."


@routes.form("/lti/enter", ANYONE)
def enter() -> ResponseReturnValue:
    if "ticket" not in request.args:
        return not_from_an_lms()
    try:
        return _enter(request.args["ticket"])
    except Refusal as refusal:
        return refused(refusal)


def _enter(ticket: str) -> ResponseReturnValue:
    with writing() as session:
        facts = tickets.find(session, Kind.ENTRY, ticket).facts
        if not browser.began(facts["browser"]):
            raise Refusal(OTHER_BROWSER)
        launch = Launch.model_validate(facts["launch"])
        platform_in_use(session, launch.platform_id)
        context = contexts.context_of(session, launch)
        user = _user(session, context, launch) if context else None
        if context and user:
            tickets.use(session, Kind.ENTRY, ticket)
            assignment = _admit(session, context, launch, user)
    if context is None:
        return _link_course(launch)
    if user is None:
        return _ask_who(context, launch)
    _sign_in(user, context.course_id)
    response = redirect(_destination(context, launch, user, assignment), 303)
    browser.forget(response, facts["browser"])
    return response


def _user(session: Session, context: Context, launch: Launch) -> User | None:
    """None if they must be asked, as they may have an account already."""
    if known := people.known_user(session, context.platform_id, launch.subject):
        return known
    own, answer = _connectable(session, context), request.form.get("answer")
    if own and answer == f"connect {own.id}":
        people.connect(session, context.platform, launch.subject, own, actor_id=own.id)
        return own
    is_in_doubt = (
        own or launch.role is not Role.STUDENT or people.lookalike(session, context, launch)
    )
    if is_in_doubt and answer != "new":
        return None
    return people.make_account(session, context.platform, launch)


def _connectable(session: Session, context: Context) -> User | None:
    """The account that this browser has proved to be its own, without any LMS."""
    caller = visit().caller
    if caller is None or visit().course_limit is not None or caller.must_change_password:
        return None
    if people.is_connected(session, context.platform_id, caller):
        return None
    return session.get_one(User, caller.id)


def _admit(session: Session, context: Context, launch: Launch, user: User) -> Assignment | None:
    refuse_if_suspended(session, user.id)
    contexts.refresh(context, launch)
    assignment = contexts.assignment_meant(session, context, launch.assignment)
    if not context.course.archived:
        enrolling.enrol(session, context, launch, user)
        if assignment and launch.column_url:
            contexts.note_column(session, context, assignment, launch.column_url)
    return assignment


def _sign_in(user: User, course_id: int) -> None:
    """A browser that is signed in to this account keeps what it has."""
    is_same = visit().caller is not None and visit().user.id == user.id
    limit = visit().course_limit if is_same else []
    if limit is not None and course_id not in limit:
        sign_browser_in(user, [*limit, course_id])


def _destination(
    context: Context, launch: Launch, user: User, assignment: Assignment | None
) -> str:
    if assignment:
        with reading() as session:
            member = session.get(Member, (context.course_id, user.id))
            role = member.role if member else None
            is_early = is_hidden(session, assignment, Visit(utc_now(), user, role=role))
        if not is_early:
            return url_for("assignments.show", assignment=assignment)
        flash("That assignment has not opened yet. Try again when it has.", "bad")
    elif launch.assignment:
        flash(
            "That link's assignment is not in this course. Staff can choose it again in the LMS.",
            "bad",
        )
    return url_for("assignments.index", course=context.course_id)


def _link_course(launch: Launch) -> ResponseReturnValue:
    if launch.role is not Role.INSTRUCTOR:
        raise Refusal(NOT_LINKED)
    error = ""
    if "code" in request.form:
        try:
            with writing() as session:
                contexts.link(session, launch, request.form["code"])
            return redirect(request.full_path, 303)
        except Refusal as refusal:
            error = str(refusal)
    return render_template("lti/link.html", launch=launch, error=error), 422 if error else 200


def _ask_who(context: Context, launch: Launch) -> ResponseReturnValue:
    with reading() as session:
        own, alike = _connectable(session, context), people.lookalike(session, context, launch)
    return render_template("lti/who.html", context=context, launch=launch, own=own, alike=alike)
