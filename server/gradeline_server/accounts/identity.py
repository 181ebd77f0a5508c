"""Ties a request to a user, by its cookie or its API token."""

import re
from typing import NamedTuple

from flask import request, url_for
from flask import session as cookie
from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from ..database import utc_now
from ..web.site import writing
from .models import ApiToken, SignIn, User
from .services import end_sign_in, hash_secret, start_sign_in

SECRET = "sign_in"
# Browsers read a backslash as a slash and drop tabs, so only plain URL characters may follow.
LOCAL_PATH = re.compile(r"/(?!/)[\w./?&=%+~-]*", re.ASCII)


class Caller(NamedTuple):
    user: User | None = None
    course_limit: list[int] | None = None


def caller_by_cookie(session: Session) -> Caller:
    if SECRET not in cookie:
        return Caller()
    valid = SignIn.secret_hash == hash_secret(cookie[SECRET]), SignIn.expires_at > utc_now()
    return _caller(session, select(User, SignIn.course_limit).join(SignIn).where(*valid))


def caller_by_token(session: Session) -> Caller:
    sent = request.authorization
    if sent is None or sent.type != "bearer" or not sent.token:
        return Caller()
    return owner_of_token(session, sent.token)


def owner_of_token(session: Session, token: str) -> Caller:
    valid = ApiToken.secret_hash == hash_secret(token)
    return _caller(session, select(User, ApiToken.course_limit).join(ApiToken).where(valid))


def _caller(session: Session, found: Select[User, list[int] | None]) -> Caller:
    """Under a limit, the user has no site permissions for the length of the request."""
    caller = Caller(*session.execute(found.where(~User.is_suspended)).first() or ())
    if caller.course_limit is not None:
        for permission in ("is_admin", "may_create_courses"):
            set_committed_value(caller.user, permission, False)
    return caller


def sign_browser_in(user: User, course_limit: list[int] | None = None) -> None:
    with writing() as session:
        end_sign_in(session, cookie.get(SECRET, ""))
        secret = start_sign_in(session, user, course_limit)
    cookie.clear()
    cookie[SECRET] = secret


def page_after_sign_in(wanted: str) -> str:
    return wanted if LOCAL_PATH.fullmatch(wanted) else url_for("courses.home")


def sign_browser_out() -> None:
    with writing() as session:
        end_sign_in(session, cookie.get(SECRET, ""))
    cookie.clear()
