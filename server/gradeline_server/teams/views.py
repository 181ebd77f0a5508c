"""A student's team, and their invitations."""

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from ..accounts.models import User
from ..assignments.models import Assignment
from ..web.access import MEMBERS, visit
from ..web.forms import refusals_flashed
from ..web.routes import MAX_ID, Routes
from ..web.site import reading, writing
from . import invitations
from .drafts import readers_of
from .forms import InvitationForm
from .models import TeamInvitation, TeamRule
from .rosters import team_with

routes = Routes()


@routes.helper
def team_rule(assignment: Assignment) -> TeamRule | None:
    with reading() as session:
        return session.get(TeamRule, assignment.id)


@routes.helper
def teammates(assignment: Assignment, user: User) -> list[User]:
    with reading() as session:
        return [each for each in team_with(session, assignment, user) if each.id != user.id]


@routes.helper
def inviters(assignment: Assignment) -> list[User]:
    senders = select(User).join(TeamInvitation, TeamInvitation.sender_id == User.id)
    senders = senders.filter_by(assignment_id=assignment.id, invited_id=visit().user.id)
    with reading() as session:
        return list(session.scalars(senders.order_by(User.name)))


@routes.get("/assignments/<id:assignment>/team", MEMBERS)
def own(assignment: Assignment) -> ResponseReturnValue:
    return _page(assignment, InvitationForm())


@routes.post("/assignments/<id:assignment>/team/invitations", MEMBERS)
def invite(assignment: Assignment) -> ResponseReturnValue:
    form, page = InvitationForm(), url_for("teams.own", assignment=assignment)
    if form.accepted():
        with form.refusals_at(form.who):
            with writing() as session:
                invited = invitations.invite(
                    session, assignment, visit().user, form.who.data, visit().arrived_at, page
                )
            flash(f"{invited.name} is invited, and can accept in this assignment's Team tab.")
            return redirect(page)
    return _page(assignment, form)


@routes.post("/assignments/<id:assignment>/team/answer", MEMBERS)
def answer(assignment: Assignment) -> ResponseReturnValue:
    """Accepts or declines an invitation from `other`, or withdraws one to them."""
    user, other_id = visit().user, request.form.get("other", 0, type=int)
    action = request.form.get("choice")
    if not 0 < other_id <= MAX_ID or action not in ("accept", "decline", "withdraw"):
        abort(400, "Use one of the page's buttons.")
    with refusals_flashed():
        with writing() as session:
            if action == "accept":
                invitations.accept(session, assignment, user, other_id, visit().arrived_at)
            elif action == "decline":
                invitations.cancel(session, assignment, user.id, other_id)
            else:
                invitations.cancel(session, assignment, other_id, user.id)
        flash("You have joined the team." if action == "accept" else "The invitation is gone.")
    return redirect(url_for("teams.own", assignment=assignment))


@routes.post("/assignments/<id:assignment>/team/leave", MEMBERS)
def leave(assignment: Assignment) -> ResponseReturnValue:
    with refusals_flashed():
        with writing() as session:
            invitations.leave(session, assignment, visit().user, visit().arrived_at)
        flash("You have left the team.")
    return redirect(url_for("teams.own", assignment=assignment))


def _page(assignment: Assignment, form: InvitationForm) -> ResponseReturnValue:
    user = visit().user
    invited = select(User).join(TeamInvitation, TeamInvitation.invited_id == User.id)
    invited = invited.filter_by(assignment_id=assignment.id, sender_id=user.id)
    with reading() as session:
        values = {
            "obstacle": invitations.obstacle(session, assignment, user, visit().arrived_at),
            "has_submitted": invitations.has_submitted(session, assignment, user),
            "tie": invitations.tie(session, assignment, user),
            "readers": readers_of(session, assignment, user),
            "invited": session.scalars(invited.order_by(User.name)).all(),
        }
    return form.page("teams/own.html", assignment=assignment, **values)
