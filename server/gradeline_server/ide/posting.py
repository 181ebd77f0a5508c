"""Reads what a plugin posted: its form, who sent it, and the partners that it names."""

import re
from io import BytesIO

from flask import request, url_for
from werkzeug.datastructures import FileStorage, MultiDict

from ..accounts.credentials import refuse_if_suspended
from ..accounts.identity import Caller, owner_of_token
from ..accounts.models import User
from ..accounts.services import normal_username
from ..assignments.models import Assignment
from ..refusal import Refusal
from ..sign_in.attempts import NO_MATCH, first_to_accept
from ..sign_in.services import password_method
from ..teams import invitations
from ..teams.rosters import team_with
from ..web.access import visit
from ..web.site import reading, writing

USE_A_TOKEN = (
    "If you sign in through your school, make an API token on your account's page in Gradeline, "
    "and use that as the password."
)


def posted() -> tuple["MultiDict[str, str]", "MultiDict[str, FileStorage]"]:
    """BlueJ ends its form with a boundary that lacks the closing dashes."""
    body, options = request.get_data(), request.mimetype_params
    if body.endswith(f"\r\n--{options.get('boundary')}\r\n".encode()):
        body = body[:-2] + b"--\r\n"
    parser = request.make_form_data_parser()
    return parser.parse(BytesIO(body), request.mimetype, len(body), options)[1:]


def sender(username: str, password: str) -> Caller:
    """A school's password is never tried, so that it has no reason to be kept in an IDE."""
    with reading() as session:
        caller, method = owner_of_token(session, password.strip()), password_method(session)
    if caller.user:
        if normal_username(username) not in (caller.user.username, caller.user.email):
            raise Refusal(f"That API token belongs to {caller.user.username}. Check the username.")
        return caller
    try:
        _, user = first_to_accept([method], username, password)
    except Refusal as refusal:
        raise (
            Refusal(f"{NO_MATCH} {USE_A_TOKEN}") if str(refusal) == NO_MATCH else refusal
        ) from None
    assert isinstance(user, User)
    with reading() as session:
        refuse_if_suspended(session, user.id)
    if user.must_change_password:
        raise Refusal("Sign in to Gradeline in a browser first, and choose a new password.")
    return Caller(user)


def invite_partners(assignment: Assignment, typed: str) -> list[str]:
    """Says what came of each name. Only the partner's own answer puts them in the team."""
    user, page = visit().user, url_for("teams.own", assignment=assignment)
    # A plugin that has no such field sends the placeholder as it is.
    names = re.findall(r"[^\s,;\x00]+", typed.replace("${partners}", "").lower())
    with reading() as session:
        team = team_with(session, assignment, user)
    known = {name for each in team for name in (each.username, each.email)}
    others = [name for name in dict.fromkeys(names) if name not in known]
    notes = []
    for name in others[: invitations.MAX_OPEN_INVITATIONS]:
        try:
            with writing() as session:
                invitations.invite(session, assignment, user, name, visit().arrived_at, page)
        except Refusal as refusal:
            notes.append(f"{name} is not in your team. {refusal}")
        else:
            notes.append(
                f"{name} is invited. This work counts for them only once they accept, "
                "in the assignment's Team tab."
            )
    return notes
