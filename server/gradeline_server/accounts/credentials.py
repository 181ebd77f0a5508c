"""Sign-ins and API tokens: the secrets that stand for a user."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, select, update
from sqlalchemy.orm import Session

from ..database import utc_now
from ..refusal import Refusal
from .models import ApiToken, SignIn, User

SIGN_IN_LIFETIME = timedelta(days=14)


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
