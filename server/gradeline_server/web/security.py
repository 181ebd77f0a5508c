"""Cookies, CSRF tokens, trusted hosts and the headers of every reply."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, g
from flask_wtf import CSRFProtect
from gradeline_pipeline import MAX_FILES
from werkzeug.middleware.proxy_fix import ProxyFix

from ..accounts.credentials import SIGN_IN_LIFETIME
from ..settings import Settings
from .routes import MAX_FORM_BYTES

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # On a shared lab computer, Back must not show a report after signing out.
    "Cache-Control": "no-store",
}
HTTPS_HEADERS = {"Strict-Transport-Security": "max-age=31536000"}


def style_nonce() -> str:
    """Lets this page's scripts add style sheets that carry it, as CodeMirror and xterm.js do."""
    nonce: str = g.setdefault("style_nonce", secrets.token_urlsafe(16))
    return nonce


def secure(app: Flask, settings: Settings) -> None:
    https = urlsplit(settings.public_url or "").scheme == "https"
    # Browsers share cookies between ports, so a demo must not use a real server's name.
    cookie = "gradeline-demo" if settings.demo else "gradeline"
    app.config.update(
        SECRET_KEY=settings.secret_key,
        SESSION_COOKIE_NAME=f"__Host-{cookie}" if https else cookie,
        SESSION_COOKIE_SECURE=https,
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=SIGN_IN_LIFETIME,
        MAX_CONTENT_LENGTH=MAX_FORM_BYTES,
        MAX_FORM_PARTS=MAX_FILES + 1,
        WTF_CSRF_CHECK_DEFAULT=False,
        # A form that was left open all evening must still work a minute before the deadline.
        WTF_CSRF_TIME_LIMIT=None,
        # Another site could point its own name at this machine, and use the one-click sign-in.
        TRUSTED_HOSTS=["localhost", "127.0.0.1"] if settings.demo else None,
    )
    CSRFProtect(app)
    if hops := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=1)  # type: ignore[method-assign]

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in (HEADERS | HTTPS_HEADERS if https else HEADERS).items():
            response.headers.setdefault(name, value)
        if nonce := g.get("style_nonce"):
            policy = response.headers["Content-Security-Policy"]
            widened = policy.replace("style-src", f"style-src 'nonce-{nonce}'")
            response.headers["Content-Security-Policy"] = widened
        return response
