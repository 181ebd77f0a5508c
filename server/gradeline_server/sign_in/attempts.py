"""Tries a username and password against the methods that take one."""

import logging

from ..accounts.models import User
from ..accounts.proof import throttled
from ..refusal import Refusal
from ..web.site import reading, site, writing
from .hooks import Claim, Failure, PasswordKind
from .joining import account_for
from .models import Method
from .registry import is_of, load
from .services import may_use_password, outside_methods, password_method

log = logging.getLogger(__name__)

NO_MATCH = "That username and password don't match. Check both, and try again."


def sign_in_with_password(username: str, password: str) -> User:
    with reading() as session:
        outside = [each for each in outside_methods(session) if each.is_on]
        methods = [password_method(session), *outside]
    method, found = first_to_accept(methods, username, password)
    if isinstance(found, User):
        return found
    with writing() as session:
        return account_for(session, method, found)


def first_to_accept(
    methods: list[Method], username: str, password: str
) -> tuple[Method, Claim | User]:
    """All of them count as one attempt under the throttle."""
    refusal = Refusal(NO_MATCH)

    def try_each() -> tuple[Method, Claim | User] | None:
        nonlocal refusal
        for method in methods:
            if not is_of(method, PasswordKind):
                continue
            try:
                kind = load(method, site().database.vault)
                assert isinstance(kind, PasswordKind)
                found = kind.check(username, password)
            except Failure as failure:
                refusal = explain(method, failure)
                continue
            if isinstance(found, Claim) or (found and _may_use_password(found)):
                return method, found
        return None

    if accepted := throttled(username, try_each):
        return accepted
    raise refusal


def explain(method: Method, failure: Failure) -> Refusal:
    log.warning("Signing in with %s failed: %r", method.title, str(failure))
    return Refusal(
        f"Signing in with {method.title} didn't work. Try again in a moment, "
        "and tell this site's administrator if it goes on."
    )


def _may_use_password(user: User) -> bool:
    with reading() as session:
        return may_use_password(session, user)
