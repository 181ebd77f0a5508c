"""Ties a request to a user, by its cookie or its API token."""

import re
from typing import Any, NamedTuple

from flask import request, url_for
from flask import session as cookie
from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from ..database import utc_now
from ..web.site import writing
from .credentials import end_sign_in, hash_secret, start_sign_in
from .models import ApiToken, SignIn, User

SECRET = "sign_in"
# Browsers read a backslash as a slash and drop tabs, so only plain URL characters may follow.
LOCAL_PATH = re.compile(r"/(?!/)[\w./?&=%+~-]*", re.ASCII)

_USERS = select(User).where(~User.is_suspended)
_BY_SIGN_IN = (
    _USERS.join(SignIn)
    .add_columns(SignIn.course_limit)
    .where(SignIn.secret_hash == bindparam("hash"), SignIn.expires_at > bindparam("now"))
)
_BY_TOKEN = (
    _USERS.join(ApiToken)
    .add_columns(ApiToken.course_limit)
    .where(ApiToken.secret_hash == bindparam("hash"))
)


class Caller(NamedTuple):
    user: User | None = None
    course_limit: list[int] | None = None


def caller_by_cookie(session: Session) -> Caller:
    if SECRET not in cookie:
        return Caller()
    return _caller(session, _BY_SIGN_IN, hash=hash_secret(cookie[SECRET]), now=utc_now())


def caller_by_token(session: Session) -> Caller:
    sent = request.authorization
    if sent is None or sent.type != "bearer" or not sent.token:
        return Caller()
    return owner_of_token(session, sent.token)


def owner_of_token(session: Session, token: str) -> Caller:
    return _caller(session, _BY_TOKEN, hash=hash_secret(token))


def _caller(session: Session, found: Select[User, list[int] | None], **values: Any) -> Caller:
    """Under a limit, the user has no site permissions for the length of the request."""
    caller = Caller(*session.execute(found, values).first() or ())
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
