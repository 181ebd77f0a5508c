"""The rules of accounts, sign-ins and API tokens."""

import hashlib
import re
import secrets
from collections.abc import Collection
from datetime import timedelta
from itertools import chain, count

from sqlalchemy import ColumnElement, Select, delete, or_, select, update
from sqlalchemy.orm import Session

from ..audit.services import record
from ..database import utc_now
from ..mail.addresses import normal_address
from ..refusal import Refusal
from .models import ApiToken, Link, Purpose, SignIn, User

SIGN_IN_LIFETIME = timedelta(days=14)
USERNAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,99}")


def normal_username(typed: str) -> str:
    return typed.strip().lower()


def find_user(session: Session, username: str) -> User | None:
    username = normal_username(username)
    if not USERNAME.fullmatch(username):
        return None
    return session.scalar(select(User).where(User.username == username))


def find_by_address(session: Session, address: str) -> User | None:
    """Whoever has the address, verified or not."""
    return session.scalar(select(User).where(User.email == normal_address(address)))


def free_username(session: Session, wish: str) -> str:
    """The nearest username that is valid and not taken."""
    stem = re.sub(r"[^a-z0-9._@+-]", "", normal_username(wish)).lstrip("._@+-")[:90] or "user"
    candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(each for each in candidates if not find_user(session, each))


def require_user(session: Session, username: str) -> User:
    if user := find_user(session, username):
        return user
    raise Refusal(
        f"Nobody has the username {username!r}. Check its spelling; "
        "an administrator can make the account."
    )


def named_like(text: str) -> ColumnElement[bool]:
    columns = User.name, User.username, User.email
    return or_(*(each.icontains(text, autoescape=True) for each in columns))


def add_user(
    session: Session,
    username: str,
    name: str = "",
    *,
    password_hash: str | None,
    is_admin: bool = False,
    email: str | None = None,
    must_change_password: bool = False,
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
    if email and find_by_address(session, email):
        raise Refusal(f"Another account has the address {email}.")
    user = User(
        username=username,
        name=name or username,
        password_hash=password_hash,
        is_admin=is_admin,
        email=normal_address(email) if email else None,
        must_change_password=must_change_password,
    )
    session.add(user)
    session.flush()
    if is_admin:
        record(session, "role", f"Added the administrator {username}.", actor_id=actor_id)
    else:
        record(session, "account", f"Added the user {username}.", actor_id=actor_id)
    return user


def rename(session: Session, user_id: int, name: str, *, actor_id: int) -> None:
    user = session.get_one(User, user_id)
    if name != user.name:
        text = f"Changed the name of {user.username} from {user.name} to {name}."
        record(session, "account", text, actor_id=actor_id)
        user.name = name


def set_admin(session: Session, user_id: int, is_admin: bool, *, actor_id: int) -> None:
    admins = session.scalars(select(User.id).where(User.is_admin, ~User.is_suspended)).all()
    user = session.get_one(User, user_id)
    if is_admin == user.is_admin:
        return
    if list(admins) == [user_id]:
        raise Refusal("The site needs an administrator. Make someone else one first.")
    user.is_admin = is_admin
    _revoke_handed_out_links(session, user_id)
    state = "now" if is_admin else "no longer"
    record(session, "role", f"{user.username} is {state} an administrator.", actor_id=actor_id)


def set_may_create_courses(session: Session, user_id: int, may: bool, *, actor_id: int) -> None:
    user = session.get_one(User, user_id)
    if may != user.may_create_courses:
        user.may_create_courses = may
        _revoke_handed_out_links(session, user_id)
        text = f"{user.username} may {'now' if may else 'no longer'} create courses."
        record(session, "role", text, actor_id=actor_id)


def set_password(
    session: Session,
    user_id: int,
    password_hash: str,
    *,
    actor_id: int | None,
    must_change: bool = False,
) -> None:
    """Signs the user out everywhere. Someone else's reset also revokes the user's API tokens."""
    user = session.get_one(User, user_id)
    user.password_hash, user.must_change_password = password_hash, must_change
    revoke_links(session, user_id)
    end_sign_ins(session, user_id)
    if actor_id != user_id:
        revoke_tokens(session, user_id)
    record(session, "account", f"Changed the password of {user.username}.", actor_id=actor_id)


def revoke_links(session: Session, user_id: int) -> None:
    """But for those to a held membership, which open no account."""
    session.execute(delete(Link).where(Link.user_id == user_id, Link.purpose != Purpose.MEMBERSHIP))


def _revoke_handed_out_links(session: Session, user_id: int) -> None:
    """An instructor may have kept one from before the account had this permission."""
    session.execute(delete(Link).where(Link.user_id == user_id, Link.address.is_(None)))


def hash_secret(secret: str) -> str:
    """These secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def refuse_if_suspended(session: Session, user_id: int) -> None:
    if session.scalar(select(User.is_suspended).where(User.id == user_id)):
        raise Refusal("This account is suspended. Its work is kept. Ask this site's administrator.")


def start_sign_in(session: Session, user: User, course_limit: list[int] | None = None) -> str:
    """The secret for the browser's cookie. `user` holds the password hash that was checked."""
    refuse_if_suspended(session, user.id)
    current = select(User.password_hash).where(User.id == user.id)
    if session.scalar(current) != user.password_hash:
        raise Refusal("The password has just been changed. Sign in with the new one.")
    session.execute(update(User).filter_by(id=user.id).values(has_signed_in=True))
    now = utc_now()
    session.execute(delete(SignIn).where(SignIn.expires_at < now))
    secret = secrets.token_urlsafe(32)
    session.add(
        SignIn(
            secret_hash=hash_secret(secret),
            user_id=user.id,
            expires_at=now + SIGN_IN_LIFETIME,
            course_limit=course_limit,
        )
    )
    return secret


def end_sign_in(session: Session, secret: str) -> None:
    session.execute(delete(SignIn).where(SignIn.secret_hash == hash_secret(secret)))


def end_sign_ins(session: Session, user_id: int) -> None:
    session.execute(delete(SignIn).where(SignIn.user_id == user_id))


def end_limited_access(session: Session, user_ids: Collection[int] | Select[int]) -> None:
    """Ends the sign-ins and revokes the tokens that came from an LMS."""
    for model in (SignIn, ApiToken):
        limited = model.user_id.in_(user_ids), model.course_limit.is_not(None)
        session.execute(delete(model).where(*limited))


def add_token(
    session: Session, user_id: int, label: str, course_limit: list[int] | None = None
) -> str:
    """The token itself, which is not stored."""
    refuse_if_suspended(session, user_id)
    secret = f"gl_{secrets.token_urlsafe(32)}"
    now = utc_now()
    session.add(
        ApiToken(
            secret_hash=hash_secret(secret),
            user_id=user_id,
            label=label,
            created_at=now,
            course_limit=course_limit,
        )
    )
    return secret


def revoke_tokens(session: Session, user_id: int) -> None:
    session.execute(delete(ApiToken).where(ApiToken.user_id == user_id))


def tokens_of(user_id: int, course_limit: list[int] | None) -> ColumnElement[bool]:
    """A limited sign-in has no say over the tokens that open everything."""
    own = ApiToken.user_id == user_id
    return own if course_limit is None else own & ApiToken.course_limit.is_not(None)


def revoke_token(session: Session, token_id: int, among: ColumnElement[bool]) -> None:
    session.execute(delete(ApiToken).where(ApiToken.id == token_id, among))
