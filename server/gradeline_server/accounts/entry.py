"""Ways in for someone who can't sign in: signing up, and links that set a password."""

from sqlalchemy.orm import Session

from ..mail import outbox
from ..mail.addresses import normal_address
from ..mail.server import mail_server
from ..refusal import Refusal
from ..sign_in.services import may_use_password
from . import credentials, services
from .addresses import verify_address
from .links import mail_link, use_link
from .models import Purpose, User
from .policy import account_policy


def can_register(session: Session) -> bool:
    is_wanted = account_policy(session).registration and may_use_password(session, None)
    return is_wanted and mail_server(session) is not None


def ask_to_register(session: Session, typed: str) -> None:
    """Whether the address has an account is told only to the mailbox."""
    address = normal_address(typed)
    _check_newcomer(session, address)
    user = services.find_by_address(session, address)
    if user and (user.email_is_verified or user.is_unclaimed):
        ask_for_reset(session, address)
    else:
        mail_link(session, Purpose.REGISTRATION, None, address)


def ask_for_reset(session: Session, typed: str) -> None:
    """Takes an address or a username. An address that nobody proved opens no account in use."""
    user = services.find_by_address(session, typed) if "@" in typed else None
    user = user or services.find_user(session, typed)
    if user is None or user.email is None or user.is_suspended:
        return
    if user.is_unclaimed:
        mail_link(session, Purpose.INVITATION, user, user.email)
    elif user.email_is_verified and user.password_hash and may_use_password(session, user):
        mail_link(session, Purpose.RESET, user, user.email)
    elif user.email_is_verified:
        # A password would outlive the account at the school, which is the one that gets closed.
        body = (
            f"Your Gradeline account, {user.username}, has no password of its own.\n"
            "Sign in through your school, as you did before.\n"
        )
        outbox.send(session, user.email, "Signing in to Gradeline", body)


def redeem(session: Session, code: str, name: str, password_hash: str) -> User:
    """Uses up a link that sets a password. Only someone who signs up gives a name."""
    link = use_link(session, code)
    assert link.purpose not in (Purpose.ADDRESS, Purpose.MEMBERSHIP)
    if link.user_id is None:
        assert link.address is not None
        _check_newcomer(session, link.address)
        # The address is the username, so that nobody can take a classmate's campus name.
        username = services.free_username(session, link.address)
        user = services.add_user(session, username, name, password_hash=None, actor_id=None)
    else:
        user = session.get_one(User, link.user_id)
    if link.purpose != Purpose.RESET and not user.is_unclaimed:
        raise Refusal("This account is already set up. Sign in instead.")
    if not may_use_password(session, user):
        raise Refusal("This site has no passwords of its own. Sign in through your school.")
    if link.address:
        verify_address(session, user, link.address)
    services.set_password(session, user.id, password_hash, actor_id=user.id)
    credentials.revoke_tokens(session, user.id)
    return user


def _check_newcomer(session: Session, address: str) -> None:
    if not can_register(session):
        raise Refusal("Signing up is closed. Ask your instructor for an invitation.")
    account_policy(session).check_domain(address)
