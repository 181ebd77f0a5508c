"""The page of those who need an invitation to the course."""

import csv
import io

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..accounts.models import User
from ..accounts.services import named_like
from ..accounts.site_address import in_full
from ..courses.models import Course
from ..mail.server import mail_server
from ..refusal import Refusal
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import download
from .invitations import invite_members, waiting

routes = Routes()

INVITATIONS_PER_WRITE = 500


@routes.get("/courses/<id:course>/invitations", INSTRUCTORS)
def invitations(course: Course) -> ResponseReturnValue:
    return _list(course)


@routes.post("/courses/<id:course>/invitations/<id:user>", INSTRUCTORS)
def invite_one(course: Course, user: User) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            member = session.scalar(waiting(course.id).where(User.id == user.id)) or abort(404)
            link = invite_members(session, [member], visit().user).get(member.user)
        if isinstance(link, Refusal):
            raise link
        if link:
            return _list(course, (user, in_full(link)))
        flash(f"An invitation is on its way to {member.held_address or user.email}.")
    return redirect(url_for("rosters.invitations", course=course))


@routes.post("/courses/<id:course>/invitations", INSTRUCTORS)
def invite_everyone(course: Course) -> ResponseReturnValue:
    """Answers with a table of links, unless every invitation went by mail."""
    with reading() as session:
        ids = session.scalars(waiting(course.id).with_only_columns(User.id)).all()
    rows = []
    for start in range(0, len(ids), INVITATIONS_PER_WRITE):
        batch = waiting(course.id).where(User.id.in_(ids[start : start + INVITATIONS_PER_WRITE]))
        with writing() as session:
            unmailed = invite_members(session, session.scalars(batch).all(), visit().user)
        for user, outcome in unmailed.items():
            link = str(outcome) if isinstance(outcome, Refusal) else in_full(outcome)
            rows.append((user.name, user.username, user.email or "", link))
    if mailed := len(ids) - len(rows):
        flash(f"Invitations on their way by mail: {mailed:,}.")
    if not rows:
        return redirect(url_for("rosters.invitations", course=course))
    table = io.StringIO()
    csv.writer(table).writerows(
        [f"'{cell}" if cell.startswith(tuple("=+-@")) else cell for cell in row]
        for row in [("Name", "Username", "Email", "Link"), *rows]
    )
    return download("invitations.csv", table.getvalue().encode("utf-8-sig"))


def _list(course: Course, handed: tuple[User, str] | None = None) -> str:
    with reading() as session:
        page = page_of(session, waiting(course.id).where(named_like(search_text())))
        sends_mail = mail_server(session) is not None
    return render_template(
        "rosters/invitations.html", page=page, sends_mail=sends_mail, handed=handed
    )
