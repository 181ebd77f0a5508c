"""The site's methods, and the identities that users have at them."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..accounts.credentials import hash_secret
from ..accounts.models import User
from ..accounts.services import normal_username
from ..audit.services import record
from ..courses.holds import prove
from ..mail import outbox
from ..refusal import Refusal
from .hooks import Claim
from .models import Identity, Method

PASSWORD = "password"


def password_method(session: Session) -> Method:
    """It has a row only once an administrator has switched it."""
    stored = session.scalar(select(Method).filter_by(kind=PASSWORD))
    return stored or Method(kind=PASSWORD, title="Gradeline password", is_on=True, options={})


def outside_methods(session: Session) -> list[Method]:
    return list(session.scalars(select(Method).where(Method.kind != PASSWORD).order_by(Method.id)))


def may_use_password(session: Session, user: User | None) -> bool:
    """Administrators always may, so that a broken method can be repaired."""
    return (user is not None and user.is_admin) or password_method(session).is_on


def save_method(session: Session, method: Method, *, actor_id: int | None) -> Method:
    method = session.merge(method)
    session.flush()
    if not any(each.is_on for each in [password_method(session), *outside_methods(session)]):
        raise Refusal("Then nobody could sign in. Turn another method on first.")
    text = f"Set up the sign-in method {method.title}, which is {'on' if method.is_on else 'off'}."
    record(session, "site", text, actor_id=actor_id)
    return method


def remove_method(session: Session, method_id: int, *, actor_id: int) -> None:
    method = session.get_one(Method, method_id)
    if method.is_on:
        raise Refusal("Turn the method off before you remove it.")
    session.execute(delete(Identity).filter_by(method_id=method.id))
    session.delete(method)
    record(session, "site", f"Removed the sign-in method {method.title}.", actor_id=actor_id)


def methods_of(session: Session, user: User) -> list[Method]:
    own = select(Method).join(Identity).where(Identity.user_id == user.id)
    return list(session.scalars(own.order_by(Method.id)))


def known_user(session: Session, method: Method, claim: Claim) -> User | None:
    identity = session.get(Identity, (method.id, hash_secret(claim.subject)))
    return session.get(User, identity.user_id) if identity else None


def connect(session: Session, user: User, method: Method, claim: Claim) -> None:
    if method.trusts_usernames and normal_username(claim.username) == user.username:
        prove(session, user, actor_id=user.id)
    if known := known_user(session, method, claim):
        if known.id != user.id:
            raise Refusal(
                f"That {method.title} account already opens the account {known.username}."
            )
        return
    # A name or an address that the school has given to a new person must not open the old account.
    if method.id in [each.id for each in methods_of(session, user)]:
        raise Refusal(
            f"The account {user.username} belongs to another {method.title} account. "
            "Ask this site's administrator for help."
        )
    subject_hash = hash_secret(claim.subject)
    session.add(Identity(method_id=method.id, subject_hash=subject_hash, user_id=user.id))
    record(session, "account", f"Connected {method.title} to {user.username}.", actor_id=user.id)
    if user.email and user.email_is_verified:
        body = (
            f"{method.title} now opens your Gradeline account, {user.username}.\n"
            "If that wasn't you, tell the site's administrator.\n"
        )
        outbox.send(session, user.email, "A new way to sign in to Gradeline", body)


def disconnect(session: Session, user: User, method: Method, *, actor_id: int) -> None:
    others = [each for each in methods_of(session, user) if each.is_on and each.id != method.id]
    has_password = user.password_hash and may_use_password(session, user)
    if actor_id == user.id and not others and not has_password:
        raise Refusal("That is your only way to sign in. Connect another first.")
    if identity := session.scalar(select(Identity).filter_by(user_id=user.id, method_id=method.id)):
        session.delete(identity)
        text = f"Disconnected {method.title} from {user.username}."
        record(session, "account", text, actor_id=actor_id)
