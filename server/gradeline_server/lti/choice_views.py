"""Deep linking: staff choose, inside the LMS, the assignments that it links to."""

from datetime import timedelta

from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..courses.models import Role
from ..database import utc_now
from ..refusal import Refusal
from ..web.site import reading, site, writing
from . import contexts, platforms, tickets
from .choosing import allows_several, reply_for, return_url
from .frames import LmsRoutes, framed, not_from_an_lms
from .launching import platform_in_use
from .messages import Launch
from .tickets import Kind

routes = LmsRoutes()

SAVING_TIME = timedelta(minutes=2)
"""The LMS has a new link's column only once the instructor has saved its form."""


@routes.for_lms("/lti/choose")
def choose() -> ResponseReturnValue:
    """The ticket in the form is all the authority that it has, and it signs nobody in."""
    ticket = request.form.get("ticket")
    if ticket is None:
        return not_from_an_lms()
    if "code" in request.form:
        try:
            with writing() as session:
                contexts.link(session, _launch(session, ticket), request.form["code"])
        except Refusal as refusal:
            return choice_page(ticket, str(refusal))
        return choice_page(ticket)
    wanted = request.form.getlist("assignment")
    with writing() as session:
        launch = _launch(session, ticket)
        context = contexts.context_of(session, launch)
        listed = _assignments(session, context.course_id) if context else []
        chosen = [each for each in listed if str(each.id) in wanted]
        if context and chosen:
            tickets.use(session, Kind.CHOICE, ticket)
            contexts.refresh(context, launch)
            context.sync_at = min(context.sync_at, utc_now() + SAVING_TIME)
        own = platforms.addresses(session)
    if not (context and chosen):
        return choice_page(ticket, "Choose an assignment.")
    reply = reply_for(site().database, context.platform, launch, chosen, own.launch)
    return framed("lti/chosen.html", posts_away=True, url=return_url(launch), reply=reply)


def choice_page(ticket: str, error: str = "") -> ResponseReturnValue:
    with reading() as session:
        launch = _launch(session, ticket)
        context = contexts.context_of(session, launch)
        listed = _assignments(session, context.course_id) if context else []
    return framed(
        "lti/choose.html",
        422 if error else 200,
        assignments=listed,
        several=allows_several(launch),
        ticket=ticket,
        error=error,
        launch=launch,
        context=context,
    )


def _launch(session: Session, ticket: str) -> Launch:
    launch = Launch.model_validate(tickets.find(session, Kind.CHOICE, ticket).facts["launch"])
    platform_in_use(session, launch.platform_id)
    if launch.role not in (Role.INSTRUCTOR, Role.TA):
        raise Refusal("Only the course's staff can choose assignments.")
    return launch


def _assignments(session: Session, course_id: int) -> list[Assignment]:
    own = select(Assignment).filter_by(course_id=course_id).order_by(Assignment.id.desc())
    return list(session.scalars(own))
