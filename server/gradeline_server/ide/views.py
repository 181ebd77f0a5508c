"""The lists of targets, the address that plugins post to, and the page that explains them."""

import re
from collections.abc import Callable
from typing import Any

from flask import Response, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..refusal import Refusal
from ..submissions.intake import hand_in
from ..web.access import ANYONE, MEMBERS, SIGNED_IN, visit
from ..web.guard import admit
from ..web.routes import IdConverter, Routes
from ..web.site import reading
from ..web.transfers import MAX_REQUEST_BYTES
from .definitions import Targets, for_bluej, for_eclipse
from .posting import invite_partners, posted, sender
from .targets import own_key, targets_for

routes = Routes()


@routes.get("/account/ide", SIGNED_IN)
def addresses() -> ResponseReturnValue:
    key = own_key()
    lists = {name: _absolute(f"ide.{name}", ide_key=key) for name in ("eclipse", "bluej")}
    return render_template("ide/addresses.html", **lists)


@routes.get("/ide/<ide_key>/eclipse", ANYONE)
def eclipse(ide_key: str) -> ResponseReturnValue:
    return _listed(ide_key, for_eclipse, "application/xml")


@routes.get("/ide/<ide_key>/bluej", ANYONE)
def bluej(ide_key: str) -> ResponseReturnValue:
    return _listed(ide_key, for_bluej, "text/plain")


def _reply(**values: Any) -> Response:
    """The plugins show only a reply of status 200, and read each byte as a character."""
    page = render_template("ide/reply.html", **values)
    return Response(page.encode("ascii", "xmlcharrefreplace"), mimetype="text/html")


@routes.foreign_post(
    "/ide/submit", lambda message: _reply(refusal=message), max_bytes=MAX_REQUEST_BYTES
)
def submit() -> ResponseReturnValue:
    fields, files = posted()
    caller = sender(fields.get("u", ""), fields.get("p", ""))
    ids = {"assignment": fields.get("a", ""), "course": fields.get("course", "")}
    if not all(re.fullmatch(IdConverter.regex, each) for each in ids.values()):
        raise Refusal("Your IDE named no assignment. Check its address for Gradeline.")
    admit(MEMBERS, lambda session: caller, {name: int(each) for name, each in ids.items()})
    assignment: Assignment = visit().things["assignment"]
    sent = [(each.filename, each.read()) for each in files.values() if each.filename]
    submission = hand_in(assignment, sent)
    return _reply(
        assignment=assignment,
        submission=submission,
        report=_absolute("submissions.show", submission=submission),
        notes=invite_partners(assignment, fields.get("partners", "")),
    )


def _listed(key: str, write: Callable[[Targets, str], bytes], mimetype: str) -> Response:
    with reading() as session:
        targets = targets_for(session, key)
    if targets is None:
        abort(404)
    return Response(write(targets, _absolute("ide.submit")), mimetype=mimetype)


def _absolute(endpoint: str, **values: Any) -> str:
    """The request's host will do, as the answer goes only to whoever chose it."""
    with reading() as session:
        start = site_address(session) or request.host_url
    return start.rstrip("/") + url_for(endpoint, **values)
