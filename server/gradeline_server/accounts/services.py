"""The rules of accounts."""

import re
from itertools import chain, count

from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.orm import Session

from ..audit.services import record
from ..mail.addresses import normal_address
from ..refusal import Refusal
from .credentials import end_sign_ins, revoke_tokens
from .models import Link, Purpose, User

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
