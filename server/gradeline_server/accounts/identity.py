"""Ties a request to a user, by its cookie or its API token."""

import re

from flask import request, url_for
from flask import session as cookie
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..database import utc_now
from ..web.site import writing
from .models import ApiToken, SignIn, User
from .services import end_sign_in, hash_secret, start_sign_in

SECRET = "sign_in"
# Browsers read a backslash as a slash and drop tabs, so only plain URL characters may follow.
LOCAL_PATH = re.compile(r"/(?!/)[\w./?&=%+~-]*", re.ASCII)


def user_of_browser(session: Session) -> User | None:
    if SECRET not in cookie:
        return None
    valid = SignIn.secret_hash == hash_secret(cookie[SECRET]), SignIn.expires_at > utc_now()
    return session.scalar(select(User).join(SignIn).where(*valid))


def user_of_token(session: Session) -> User | None:
    sent = request.authorization
    if sent is None or sent.type != "bearer" or not sent.token:
        return None
    valid = ApiToken.secret_hash == hash_secret(sent.token)
    return session.scalar(select(User).join(ApiToken).where(valid))


def sign_browser_in(user: User) -> None:
    with writing() as session:
        end_sign_in(session, cookie.get(SECRET, ""))
        secret = start_sign_in(session, user)
    cookie.clear()
    cookie[SECRET] = secret


def page_after_sign_in(wanted: str) -> str:
    return wanted if LOCAL_PATH.fullmatch(wanted) else url_for("courses.home")


def sign_browser_out() -> None:
    with writing() as session:
        end_sign_in(session, cookie.get(SECRET, ""))
    cookie.clear()
