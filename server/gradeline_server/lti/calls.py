"""Calls to a platform: bounded in time, encrypted, and with their failures put into words."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any, Final
from urllib.parse import urlsplit

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from ..database import Database, storable
from .keys import key_pair
from .models import Platform

TIMEOUT_SECONDS = 10
MAX_PAGES = 1000
ONE_REQUESTS_FAULT = {400, 404, 409, 410, 422}

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCOPES = SCORE_SCOPE, COLUMNS_SCOPE, ROSTER_SCOPE

_tokens: dict[tuple[str | None, ...], tuple[str, float]] = {}


class Fault(Exception):
    """The platform is out of reach, or refused. The text is for staff."""

    def __init__(self, text: str, *, concerns_one_request: bool = False) -> None:
        super().__init__(storable(text)[:500])
        self.concerns_one_request = concerns_one_request


def is_safe(url: str) -> bool:
    """Plain HTTP will do only for a trial on this machine."""
    try:
        parts = urlsplit(url)
        if parts.scheme != "http":
            return parts.scheme == "https" and bool(parts.hostname)
        return parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False


class Line(requests.Session):
    """To the platform at `home_url`, which can't send it on to anything less safe than that."""

    def __init__(self, home_url: str) -> None:
        super().__init__()
        self._schemes = {"https", urlsplit(home_url).scheme}
        self.headers["User-Agent"] = "Gradeline"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        if not is_safe(url) or urlsplit(url).scheme not in self._schemes:
            raise Fault(f"The LMS gave the address {url}, which does not begin with https://.")
        return super().send(request, **options | {"timeout": TIMEOUT_SECONDS})


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except LtiServiceException as error:
        reply = error.response
        said = " ".join(reply.text.split())[:200] or reply.reason
        is_own = (
            reply.status_code in ONE_REQUESTS_FAULT and "Authorization" in reply.request.headers
        )
        text = f"The LMS answered {reply.status_code} at {urlsplit(reply.url).path}: {said}"
        raise Fault(text, concerns_one_request=is_own) from error
    except requests.exceptions.SSLError as error:
        raise Fault(f"The LMS's certificate was not accepted: {error}") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise Fault("The LMS did not answer.") from error
    # The library indexes and asserts its way through whatever came back.
    except (OSError, LtiException, ValueError, LookupError, TypeError, AssertionError) as error:
        raise Fault(f"The LMS's answer could not be used: {error}") from error


def registration_of(database: Database, platform: Platform) -> Registration:
    keys = key_pair(database)
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
        .set_tool_private_key(keys.private_pem)
        .set_tool_public_key(keys.public_pem)
    )


class Connector(ServiceConnector):
    """Keeps access tokens in this process's memory, and nowhere else."""

    def __init__(self, database: Database, platform: Platform) -> None:
        super().__init__(registration_of(database, platform), Line(platform.token_url))
        self._owner = platform.token_url, platform.client_id

    def close(self) -> None:
        self._requests_session.close()

    def make_service_request(self, scopes: Sequence[str], url: str, **options: Any) -> Any:
        try:
            return super().make_service_request(scopes, url, **options)
        except LtiServiceException as error:
            if error.response.status_code in (401, 403):
                _tokens.pop((*self._owner, self._scope_key(scopes)), None)
            raise

    def pages(self, scope: str, url: str, media_type: str) -> list[Any]:
        """The body of each. The token goes to no other host than the first page's."""
        bodies, seen = [], {url}
        for page in self.get_paginated_data([scope], url, accept=media_type):
            bodies.append(page["body"])
            if following := page["next_page_url"]:
                is_elsewhere = urlsplit(following).netloc != urlsplit(url).netloc
                if is_elsewhere or following in seen or len(seen) >= MAX_PAGES:
                    raise Fault("The LMS's list never ends, or goes on at another host.")
                seen.add(following)
        return bodies

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends = _tokens.get((*self._owner, scope_key), (None, 0.0))
        return token if time.monotonic() < ends else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        _tokens[*self._owner, scope_key] = access_token, time.monotonic() + float(expires_in) / 2
