"""A cookie that ties a launch to the browser which began it, so nobody can plant theirs."""

import secrets

from flask import current_app, request
from werkzeug import Response

from ..accounts.credentials import hash_secret
from .tickets import Kind


def mark() -> tuple[str, str]:
    """A new secret, and its hash. Each launch has a cookie, so that several can be under way."""
    secret = secrets.token_urlsafe(24)
    return secret, hash_secret(secret)


def remember(response: Response, secret: str) -> None:
    """The site's own cookie won't do: an LMS's POST arrives without it, and would replace it."""
    response.set_cookie(
        _name(hash_secret(secret)),
        secret,
        max_age=Kind.ENTRY.lifetime,
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Lax",
    )


def began(browser_hash: str) -> bool:
    return hash_secret(request.cookies.get(_name(browser_hash), "")) == browser_hash


def forget(response: Response, browser_hash: str) -> None:
    response.delete_cookie(_name(browser_hash), secure=current_app.config["SESSION_COOKIE_SECURE"])


def _name(browser_hash: str) -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-launch-{browser_hash[:8]}"
