"""Checks a password that a browser sent, under the throttle."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from flask import Response, after_this_request, current_app, request
from itsdangerous import BadData, URLSafeTimedSerializer

from ..refusal import Refusal
from ..web.access import visit
from ..web.site import reading, writing
from . import passwords, throttle
from .credentials import hash_secret
from .models import User
from .services import find_user, normal_username

BROWSER_MEMORY = timedelta(days=180)

T = TypeVar("T")


def owner_of_password(username: str, password: str) -> User | None:
    with reading() as session:
        user = find_user(session, username)
    return user if passwords.matches(user.password_hash if user else None, password) else None


def throttled(username: str, check: Callable[[], T | None]) -> T | None:
    """What the check finds, which is None for a wrong password. May raise `Throttled` instead."""
    buckets = throttle.buckets_for(username, request.remote_addr or "", _known_browser(username))
    with writing() as session:
        attempt = throttle.begin_attempt(session, buckets, visit().arrived_at)
    found = check()
    if found is None:
        return None
    with writing() as session:
        throttle.forgive(session, attempt)
    _remember_browser(username)
    return found


def confirm_password(user: User, password: str) -> None:
    if not throttled(user.username, lambda: owner_of_password(user.username, password)):
        raise Refusal("That isn't your current password.")


def _signer(username: str) -> URLSafeTimedSerializer:
    salt = f"known-browser {hash_secret(normal_username(username))}"
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=salt)


def _cookie_name() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-browser"


def _known_browser(username: str) -> str | None:
    sent = request.cookies.get(_cookie_name(), "")
    try:
        return str(_signer(username).loads(sent, max_age=int(BROWSER_MEMORY.total_seconds())))
    except BadData:
        return None


def _remember_browser(username: str) -> None:
    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(),
            _signer(username).dumps(secrets.token_urlsafe()),
            max_age=BROWSER_MEMORY,
            secure=current_app.config["SESSION_COOKIE_SECURE"],
            httponly=True,
            samesite="Strict",
        )
        return response
