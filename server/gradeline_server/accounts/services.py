"""The rules of accounts, sign-ins and API tokens."""

import hashlib
import re
import secrets
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.orm import Session

from ..audit.services import record
from ..database import utc_now
from ..refusal import Refusal
from .models import ApiToken, SignIn, User

SIGN_IN_LIFETIME = timedelta(days=14)
USERNAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,99}")


def normal_username(typed: str) -> str:
    return typed.strip().lower()


def find_user(session: Session, username: str) -> User | None:
    username = normal_username(username)
    if not USERNAME.fullmatch(username):
        return None
    return session.scalar(select(User).where(User.username == username))


def require_user(session: Session, username: str) -> User:
    if user := find_user(session, username):
        return user
    raise Refusal(
        f"Nobody has the username {username!r}. Check its spelling; "
        "an administrator can make the account."
    )


def named_like(text: str) -> ColumnElement[bool]:
    return or_(*(each.icontains(text, autoescape=True) for each in (User.name, User.username)))


def add_user(
    session: Session,
    username: str,
    name: str = "",
    *,
    password_hash: str | None,
    is_admin: bool = False,
    actor_id: int | None,
) -> User:
    username = normal_username(username)
    if not USERNAME.fullmatch(username):
        raise Refusal(
            "A username has up to 100 letters (a to z), digits and the signs . _ @ + -, "
            "and starts with a letter or a digit."
        )
    if len(name) > 200:
        raise Refusal("A name has up to 200 characters.")
    if find_user(session, username):
        raise Refusal(f"The username {username} is taken.")
    user = User(
        username=username, name=name or username, password_hash=password_hash, is_admin=is_admin
    )
    session.add(user)
    session.flush()
    if is_admin:
        record(session, "role", f"Added the administrator {username}.", actor_id=actor_id)
    else:
        record(session, "account", f"Added the user {username}.", actor_id=actor_id)
    return user


def set_admin(session: Session, user_id: int, is_admin: bool, *, actor_id: int) -> None:
    admins = session.scalars(select(User.id).where(User.is_admin)).all()
    if is_admin == (user_id in admins):
        return
    if list(admins) == [user_id]:
        raise Refusal("The site needs an administrator. Make someone else one first.")
    user = session.get_one(User, user_id)
    user.is_admin = is_admin
    state = "now" if is_admin else "no longer"
    record(session, "role", f"{user.username} is {state} an administrator.", actor_id=actor_id)


def set_password(
    session: Session, user_id: int, password_hash: str, *, actor_id: int | None
) -> None:
    """Signs the user out everywhere. Someone else's reset also revokes the user's API tokens."""
    user = session.get_one(User, user_id)
    user.password_hash = password_hash
    session.execute(delete(SignIn).where(SignIn.user_id == user_id))
    if actor_id != user_id:
        session.execute(delete(ApiToken).where(ApiToken.user_id == user_id))
    record(session, "account", f"Changed the password of {user.username}.", actor_id=actor_id)


def hash_secret(secret: str) -> str:
    """These secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def start_sign_in(session: Session, user: User) -> str:
    """The secret for the browser's cookie. `user` holds the password hash that was checked."""
    current = select(User.password_hash).where(User.id == user.id)
    if session.scalar(current) != user.password_hash:
        raise Refusal("The password has just been changed. Sign in with the new one.")
    now = utc_now()
    session.execute(delete(SignIn).where(SignIn.expires_at < now))
    secret = secrets.token_urlsafe(32)
    session.add(
        SignIn(secret_hash=hash_secret(secret), user_id=user.id, expires_at=now + SIGN_IN_LIFETIME)
    )
    return secret


def end_sign_in(session: Session, secret: str) -> None:
    session.execute(delete(SignIn).where(SignIn.secret_hash == hash_secret(secret)))


def add_token(session: Session, user_id: int, label: str) -> str:
    """The token itself, which is not stored."""
    secret = f"gl_{secrets.token_urlsafe(32)}"
    now = utc_now()
    session.add(
        ApiToken(secret_hash=hash_secret(secret), user_id=user_id, label=label, created_at=now)
    )
    return secret


def revoke_token(session: Session, user_id: int, token_id: int) -> None:
    session.execute(delete(ApiToken).where(ApiToken.id == token_id, ApiToken.user_id == user_id))
