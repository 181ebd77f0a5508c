"""The two steps of a launch: asking the platform who is there, and judging its answer."""

import secrets
import threading
from datetime import timedelta
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode

from cachetools import TTLCache
from itsdangerous import BadData, URLSafeTimedSerializer
from pydantic import ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..refusal import Refusal
from ..web.site import reading, site, writing
from . import tickets
from .calls import Fault, Line, explained
from .messages import CHOOSING, CLAIM, Launch
from .models import Platform

STATE_LIFETIME = timedelta(minutes=10)
KEY_SET_SECONDS = 600

_key_sets: TTLCache[str, Any] = TTLCache(100, KEY_SET_SECONDS)
_key_sets_lock = threading.Lock()


class State(NamedTuple):
    """It travels through the platform, signed, so a stranger's request stores nothing here."""

    platform_id: int
    nonce: str
    browser_hash: str
    """Of the cookie in the browser that began it. Empty in a frame, which has none."""


def platform_named(session: Session, issuer: str, client_id: str) -> Platform:
    named = select(Platform).filter_by(issuer=issuer.replace("\0", ""), is_on=True)
    found = [each for each in session.scalars(named) if client_id in ("", each.client_id)]
    if len(found) != 1:
        raise Refusal(
            f"This LMS ({issuer[:200]}, client {client_id[:200] or 'not named'}) is not registered "
            "here, or is turned off. Tell Gradeline's administrator."
        )
    return found[0]


def login_url(platform: Platform, hints: dict[str, str], return_url: str, browser_hash: str) -> str:
    state = State(platform.id, secrets.token_urlsafe(24), browser_hash)
    query = hints | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": return_url,
        "state": _signer().dumps(state),
        "nonce": state.nonce,
    }
    return f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"


def accept(signed_state: str, id_token: str) -> tuple[Launch, State]:
    """Accepts each launch once."""
    try:
        state = State(*_signer().loads(signed_state, max_age=int(STATE_LIFETIME.total_seconds())))
    except BadData:
        raise Refusal(tickets.START_AGAIN) from None
    with reading() as session:
        platform = platform_in_use(session, state.platform_id)
    try:
        claims = _Message(platform, id_token).verified(state.nonce)
        if claims[f"{CLAIM}message_type"] != "LtiDeepLinkingRequest":
            claims.pop(CHOOSING, None)
        launch = Launch.model_validate(claims | {"platform_id": platform.id}, by_name=False)
    except ValidationError as error:
        lacking = error.errors()[0]["loc"][0]
        raise Refusal(f"The LMS sent no usable {lacking}. Open Gradeline from a course.") from None
    except (LtiException, Fault, AttributeError, TypeError, LookupError) as error:
        raise Refusal(
            f"The LMS's message could not be checked, so you were not signed in. Try again, and if "
            f"it goes on, give Gradeline's administrator this: {error}"
        ) from None
    with writing() as session:
        tickets.issue(session, tickets.Kind.NONCE, {}, state.nonce)
    return launch, state


def platform_in_use(session: Session, platform_id: int) -> Platform:
    platform = session.get(Platform, platform_id)
    if platform is None or not platform.is_on:
        raise Refusal("This LMS is turned off here. Tell Gradeline's administrator.")
    return platform


def fetch_key_set(platform: Platform) -> Any:
    with explained(), Line(platform.key_set_url) as line:
        reply = line.get(platform.key_set_url)
        reply.raise_for_status()
        return {"keys": [dict(each) for each in reply.json()["keys"]]}


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(site().settings.secret_key, salt="lti-state")


class _Message(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of a token, without its storage, which needs cookies in a frame."""

    def __init__(self, platform: Platform, id_token: str) -> None:
        unused = object()
        super().__init__(unused, unused, session_service=unused, cookie_service=unused)
        self._platform, self._id_token = platform, id_token
        self._registration = Registration().set_key_set_url(platform.key_set_url)
        self.set_auto_validation(False)
        # A platform's clock may be ahead of ours. The state already bounds the token's age.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})

    def verified(self, nonce: str) -> dict[str, Any]:
        self.validate_jwt_format().validate_jwt_signature().validate_message()
        claims, client_id = cast(dict[str, Any], self.get_launch_data()), self._platform.client_id
        audience = claims.get("aud") if isinstance(claims.get("aud"), list) else [claims.get("aud")]
        party = claims.get("azp", client_id if audience == [client_id] else None)
        is_ours = client_id in (audience or ()) and party == client_id
        if not is_ours or (claims.get("iss"), claims.get("nonce")) != (
            self._platform.issuer,
            nonce,
        ):
            raise LtiException("Its issuer, audience or nonce is not the expected one.")
        if not (self.is_resource_launch() or self.is_deep_link_launch()):
            raise LtiException("Gradeline takes only resource link and deep linking launches.")
        return claims

    def fetch_public_key(self, key_set_url: str) -> Any:
        """Asks again for a key that it doesn't know, as platforms rotate theirs."""
        with _key_sets_lock:
            known = _key_sets.get(key_set_url, {"keys": []})
        if self._jwt["header"].get("kid") not in [each.get("kid") for each in known["keys"]]:
            known = fetch_key_set(self._platform)
            with _key_sets_lock:
                _key_sets[key_set_url] = known
        return known

    def _get_request_param(self, key: str) -> str:
        return self._id_token
