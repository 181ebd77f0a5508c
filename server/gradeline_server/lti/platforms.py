"""Registering a platform, by hand or by LTI's dynamic registration."""

from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit

from flask import url_for
from pydantic import TypeAdapter
from pylti1p3.dynamic_registration import DynamicRegistration
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..accounts.credentials import end_limited_access
from ..accounts.site_address import site_address
from ..audit.services import record
from ..refusal import Refusal
from .calls import SCOPES, Fault, Line, explained, is_safe
from .contexts import unlink
from .messages import Id
from .models import Context, Person, Platform

NAME = "Gradeline"
DESCRIPTION = "Grades programming assignments, and how well they are tested."
CANVAS_PRIVACY = "https://canvas.instructure.com/lti/privacy_level"
ID: TypeAdapter[str] = TypeAdapter(Id)


class Addresses(NamedTuple):
    """This site's, which a platform needs to know."""

    login: str
    launch: str
    choose: str
    keys: str

    @property
    def domain(self) -> str:
        return urlsplit(self.launch).netloc


def addresses(session: Session) -> Addresses:
    start = site_address(session)
    return Addresses(*(start + url_for(f"lti.{name}") for name in Addresses._fields))


def save_platform(session: Session, platform: Platform, *, actor_id: int) -> Platform:
    for url in (platform.login_url, platform.token_url, platform.key_set_url):
        if not is_safe(url) or not url.isprintable():
            raise Refusal(f"The address {url} must begin with https://.")
    same = select(Platform).filter_by(issuer=platform.issuer, client_id=platform.client_id)
    if (other := session.scalar(same)) and other.id != platform.id:
        raise Refusal(f"{other.title} already has that issuer and client ID.")
    platform = session.merge(platform)
    session.flush()
    if not platform.is_on:
        end_limited_access(session, select(Person.user_id).filter_by(platform_id=platform.id))
    state = "on" if platform.is_on else "off"
    text = f"Set up the LMS {platform.title} ({platform.issuer}), which is {state}."
    record(session, "site", text, actor_id=actor_id)
    return platform


def remove_platform(session: Session, platform_id: int, *, actor_id: int) -> None:
    platform = session.get_one(Platform, platform_id)
    if platform.is_on:
        raise Refusal("Turn the LMS off before you remove it.")
    for context_id in session.scalars(select(Context.id).filter_by(platform_id=platform.id)).all():
        unlink(session, context_id, actor_id=actor_id)
    session.execute(delete(Person).filter_by(platform_id=platform.id))
    session.delete(platform)
    record(session, "site", f"Removed the LMS {platform.title}.", actor_id=actor_id)


def canvas_settings(own: Addresses) -> dict[str, Any]:
    """What Canvas takes for an LTI developer key."""
    placements = [
        {"placement": each, "message_type": "LtiDeepLinkingRequest", "target_link_uri": own.choose}
        for each in ("assignment_selection", "link_selection")
    ]
    extension = {
        "platform": "canvas.instructure.com",
        "domain": own.domain,
        "privacy_level": "public",
        "settings": {"text": NAME, "placements": placements},
    }
    return {
        "title": NAME,
        "description": DESCRIPTION,
        "oidc_initiation_url": own.login,
        "target_link_uri": own.launch,
        "public_jwk_url": own.keys,
        "scopes": SCOPES,
        "extensions": [extension],
    }


def register_at(configuration_url: str, token: str, own: Addresses, title: str) -> Platform:
    """Talks to the platform, and stores nothing."""
    try:
        with explained():
            platform = cast(Platform, _Registration(configuration_url, token, own).register())
    except Fault as fault:
        raise Refusal(f"The registration failed. {fault}") from None
    platform.title = title
    return platform


class _Registration(DynamicRegistration):
    def __init__(self, configuration_url: str, token: str, own: Addresses) -> None:
        self._url, self._token, self._own = configuration_url, token, own

    def get_request_session(self) -> Line:
        line = Line(self._url)
        if self._token:  # Canvas wants it for its configuration too.
            line.headers["Authorization"] = f"Bearer {self._token}"
        return line

    def get_openid_configuration_endpoint(self) -> str:
        return self._url

    def get_registration_token(self) -> Any:
        return self._token or None

    def get_openid_configuration(self) -> dict[str, Any]:
        """One platform must not pass for another. Canvas's hosts all share one issuer."""
        found = super().get_openid_configuration()
        host, issuer = urlsplit(self._url).netloc, urlsplit(found["issuer"]).netloc
        is_canvas = all(each.endswith(".instructure.com") for each in (host, issuer))
        if host != issuer and not is_canvas:
            raise Fault(f"{host} calls itself {found['issuer']}. Register it by hand instead.")
        return found

    def lti_registration_data(self) -> dict[str, Any]:
        choosing = {
            "type": "LtiDeepLinkingRequest",
            "target_link_uri": self._own.choose,
            "label": NAME,
            "placements": ["ContentArea", "assignment_selection", "link_selection"],
        }
        return {
            "application_type": "web",
            "response_types": self.response_types,
            "grant_types": self.grant_types,
            "client_name": NAME,
            "initiate_login_uri": self._own.login,
            "redirect_uris": [self._own.launch],
            "jwks_uri": self._own.keys,
            "token_endpoint_auth_method": "private_key_jwt",
            "scope": " ".join(SCOPES),
            "https://purl.imsglobal.org/spec/lti-tool-configuration": {
                "domain": self._own.domain,
                "target_link_uri": self._own.launch,
                "description": DESCRIPTION,
                "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
                "messages": [choosing],
                CANVAS_PRIVACY: "public",
            },
        }

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> Platform:
        return Platform(
            issuer=ID.validate_python(openid_configuration["issuer"]),
            client_id=ID.validate_python(openid_registration["client_id"]),
            login_url=str(openid_configuration["authorization_endpoint"]),
            token_url=str(openid_configuration["token_endpoint"]),
            key_set_url=str(openid_configuration["jwks_uri"]),
            audience=str(openid_configuration.get("authorization_server") or ""),
            is_on=True,
        )
