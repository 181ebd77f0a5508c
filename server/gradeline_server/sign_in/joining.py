"""Decides whose account a claim opens, so that one person keeps one account."""

from contextlib import suppress

from sqlalchemy.orm import Session

from ..accounts import credentials
from ..accounts import services as accounts
from ..accounts.addresses import verify_address
from ..accounts.links import use_link
from ..accounts.models import Purpose, User
from ..accounts.policy import account_policy
from ..courses import holds
from ..database import storable
from ..mail.addresses import normal_address
from ..refusal import Refusal
from .hooks import Claim
from .models import Method
from .services import connect, known_user, may_use_password


def account_for(session: Session, method: Method, claim: Claim, invitation: str = "") -> User:
    """`invitation` is the code of a link that the person is following."""
    if invitation:
        user = _invited(session, invitation)
    else:
        user = known_user(session, method, claim) or _match(session, method, claim)
    credentials.refuse_if_suspended(session, user.id)
    connect(session, user, method, claim)
    if user.is_unclaimed:
        accounts.revoke_links(session, user.id)
    address = _verified_address(claim)
    if address and not user.email_is_verified:
        holder = accounts.find_by_address(session, address)
        if holder is None or holder is user:
            verify_address(session, user, address)
    if user.must_change_password:
        # Staff know that password, and the user has shown that they don't need it.
        user.password_hash, user.must_change_password = None, False
        credentials.end_sign_ins(session, user.id)
    user.has_signed_in = True
    return user


def _invited(session: Session, code: str) -> User:
    link = use_link(session, code)
    user = session.get(User, link.user_id) if link.purpose == Purpose.INVITATION else None
    if user is None or not user.is_unclaimed:
        raise Refusal("This account is already set up. Sign in instead.")
    if link.address:
        verify_address(session, user, link.address)
    return user


def _match(session: Session, method: Method, claim: Claim) -> User:
    holder = accounts.find_by_address(session, address) if (address := _address(claim)) else None
    if holder and claim.address_is_verified and (holder.email_is_verified or holder.is_unclaimed):
        return holder
    named = accounts.find_user(session, claim.username) if method.trusts_usernames else None
    if named and not _may_be_anothers(session, named):
        return named
    if holder or named:
        raise Refusal(
            f"An account here has your {'username' if named else 'address'}, but Gradeline can't "
            "be sure that it is yours. Open your invitation, or sign in as you did before and "
            f"connect {method.title} on your account's page."
        )
    return _create(session, method, claim)


def _may_be_anothers(session: Session, user: User) -> bool:
    """Whoever chose its password, or followed a roster's invitation to it, may be a namesake."""
    if user.password_hash:
        return may_use_password(session, user)
    return user.has_signed_in and holds.is_unproven(session, user)


def _create(session: Session, method: Method, claim: Claim) -> User:
    if not method.creates_accounts:
        raise Refusal(
            f"{method.title} knows you, but you have no account here. "
            "Ask your instructor for an invitation."
        )
    address, policy = _verified_address(claim), account_policy(session)
    if address:
        policy.check_domain(address)
    elif policy.allowed_domains or policy.denied_domains:
        raise Refusal(
            f"{method.title} doesn't vouch for your address. Ask your instructor for an invitation."
        )
    if method.trusts_usernames and claim.username:
        wish = claim.username
    else:
        # A name that its owner chose must not pass for someone's campus name.
        wish = address or f"{claim.username.partition('@')[0][:60] or 'user'}+{method.kind}"
    name = " ".join(storable(claim.name).split())[:200]
    username = accounts.free_username(session, wish)
    return accounts.add_user(session, username, name, password_hash=None, actor_id=None)


def _address(claim: Claim) -> str | None:
    with suppress(Refusal):
        return normal_address(claim.address)
    return None


def _verified_address(claim: Claim) -> str | None:
    return _address(claim) if claim.address_is_verified else None
