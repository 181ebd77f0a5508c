"""Inviting the people whose accounts a roster made."""

import csv
import io
from urllib.parse import urljoin

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Select, func, select

from ..accounts.invitations import invite, invite_all
from ..accounts.models import User
from ..accounts.services import named_like
from ..courses.models import Course, Member
from ..mail.server import mail_server
from ..refusal import Refusal
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from ..web.transfers import download
from .models import RosterAccount

routes = Routes()

INVITATIONS_PER_WRITE = 500


@routes.get("/courses/<id:course>/invitations", INSTRUCTORS)
def invitations(course: Course) -> ResponseReturnValue:
    return _list(course)


@routes.post("/courses/<id:course>/invitations/<id:user>", INSTRUCTORS)
def invite_one(course: Course, user: User) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            invited = session.scalar(_waiting(course).where(User.id == user.id)) or abort(404)
            link = invite(session, invited, actor=visit().user)
        if link:
            return _list(course, (user, _in_full(link)))
        flash(f"An invitation is on its way to {user.email}.")
    return redirect(url_for("rosters.invitations", course=course))


@routes.post("/courses/<id:course>/invitations", INSTRUCTORS)
def invite_everyone(course: Course) -> ResponseReturnValue:
    """Answers with a table of links, unless every invitation went by mail."""
    with reading() as session:
        ids = session.scalars(_waiting(course).with_only_columns(User.id)).all()
    rows = []
    for start in range(0, len(ids), INVITATIONS_PER_WRITE):
        batch = _waiting(course).where(User.id.in_(ids[start : start + INVITATIONS_PER_WRITE]))
        with writing() as session:
            users = session.scalars(batch).all()
            unmailed = invite_all(session, users, actor=visit().user)
        for user, outcome in unmailed.items():
            link = str(outcome) if isinstance(outcome, Refusal) else _in_full(outcome)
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


def _in_full(link: str) -> str:
    """It is a bare path until the site is told its address."""
    return urljoin(request.host_url, link)


def _waiting(course: Course) -> Select[User]:
    made_here = select(User).join(RosterAccount).where(RosterAccount.course_id == course.id)
    enrolled = made_here.join(Member, Member.user_id == User.id).where(
        Member.course_id == course.id
    )
    unclaimed = enrolled.where(User.password_hash.is_(None), ~User.has_signed_in)
    return unclaimed.order_by(func.lower(User.name), User.id)


def _list(course: Course, handed: tuple[User, str] | None = None) -> str:
    with reading() as session:
        page = page_of(session, _waiting(course).where(named_like(search_text())))
        sends_mail = mail_server(session) is not None
    return render_template(
        "rosters/invitations.html", page=page, sends_mail=sends_mail, handed=handed
    )
