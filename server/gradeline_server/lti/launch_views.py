"""The addresses that a platform calls, or sends a browser to."""

from urllib.parse import urlencode

from flask import jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..accounts.models import User
from ..refusal import Refusal
from ..web.access import ANYONE
from ..web.site import reading, site, writing
from . import browser, launching, platforms, tickets
from .choice_views import choice_page
from .frames import LmsRoutes, framed, is_framed, not_from_an_lms
from .keys import key_set
from .tickets import Kind

routes = LmsRoutes()

HINTS = "login_hint", "lti_message_hint", "lti_deployment_id"


@routes.get("/lti/keys", ANYONE, by_token=True)
def keys() -> ResponseReturnValue:
    return jsonify(key_set(site().database))


@routes.for_lms("/lti/login")
def login() -> ResponseReturnValue:
    given = request.values
    if "iss" not in given:
        return not_from_an_lms()
    with reading() as session:
        platform = launching.platform_named(session, given["iss"], given.get("client_id", ""))
        own = platforms.addresses(session)
    hints = {name: given[name] for name in HINTS if name in given}
    if is_framed():
        if given.get("target_link_uri") == own.choose:
            return redirect(launching.login_url(platform, hints, own.launch, ""), 303)
        # A frame may have no cookies, and signed-in pages must never be framed.
        again = urlencode(hints | {"iss": platform.issuer, "client_id": platform.client_id})
        return framed("lti/new_tab.html", url=f"{own.login}?{again}")
    secret, browser_hash = browser.mark()
    response = redirect(launching.login_url(platform, hints, own.launch, browser_hash), 303)
    browser.remember(response, secret)
    return response


@routes.for_lms("/lti/launch")
def launch() -> ResponseReturnValue:
    form = request.form
    if "error" in form:
        said = form.get("error_description") or form["error"]
        raise Refusal(
            f"The LMS refused to sign you in ({said[:200]}). Reload its page, and try again."
        )
    if "id_token" not in form:
        return not_from_an_lms()
    message, state = launching.accept(form.get("state", ""), form["id_token"])
    if message.role is None:
        raise Refusal(
            "Gradeline is for the students, TAs and instructors of this course, and the LMS says "
            "that you are none of them."
        )
    facts = {"launch": message.model_dump(), "browser": state.browser_hash}
    with writing() as session:
        ticket = tickets.issue(session, Kind.CHOICE if message.choosing else Kind.ENTRY, facts)
    if message.choosing:
        return choice_page(ticket)
    # Cookies come with the next request. It needs this new secret too, so whoever began a launch
    # gains nothing by having someone else finish it.
    return redirect(url_for("lti.enter", ticket=ticket), 303)


@routes.for_lms("/lti/register")
def register() -> ResponseReturnValue:
    given = request.values
    if "openid_configuration" not in given:
        message = "Paste this address into your LMS, as the tool's dynamic registration URL."
        return framed("lti/notice.html", title="Register Gradeline", message=message)
    with reading() as session:
        facts = tickets.find(session, Kind.REGISTRATION, given.get("key", "")).facts
        maker, own = session.get_one(User, facts["maker"]), platforms.addresses(session)
    if maker.is_suspended or not maker.is_admin:
        raise Refusal(Kind.REGISTRATION.refusal)
    url, token = given["openid_configuration"], given.get("registration_token", "")
    platform = platforms.register_at(url, token, own, facts["title"])
    with writing() as session:
        tickets.use(session, Kind.REGISTRATION, given["key"])
        platforms.save_platform(session, platform, actor_id=maker.id)
    return framed("lti/registered.html", platform=platform)
