"""A user's address, which counts as theirs only once they have proved it."""

from sqlalchemy.orm import Session

from ..audit.services import record
from ..courses.holds import release_by_address
from ..mail import outbox
from ..mail.addresses import normal_address
from ..refusal import Refusal
from .links import mail_link
from .models import Purpose, User
from .services import find_by_address, revoke_links


def ask_to_change_address(session: Session, user: User, typed: str) -> None:
    """Whether another account has the address is told only to the mailbox."""
    address = normal_address(typed)
    if address == user.email and user.email_is_verified:
        raise Refusal("That is already your address.")
    mail_link(session, Purpose.ADDRESS, user, address)


def verify_address(session: Session, user: User, address: str) -> None:
    """Takes it from any account for which someone merely typed it."""
    holder = find_by_address(session, address)
    if holder and holder is not user:
        if holder.email_is_verified:
            raise Refusal(f"The account {holder.username} has this address. Sign in to that one.")
        set_address(session, holder, None, actor_id=user.id)
    set_address(session, user, address, actor_id=user.id)
    if not user.email_is_verified:
        user.email_is_verified = True
        record(session, "account", f"{user.username} confirmed {address}.", actor_id=user.id)
    release_by_address(session, user, address)


def set_address(session: Session, user: User, typed: str | None, *, actor_id: int) -> None:
    """The new address is unverified, and links that were mailed to the old one stop working."""
    address = normal_address(typed) if typed else None
    if address == user.email:
        return
    if address and find_by_address(session, address):
        raise Refusal(f"Another account has the address {address}.")
    text = f"Changed the address of {user.username} to {address or 'none'}."
    if user.email and user.email_is_verified:
        body = (
            f"The Gradeline account {user.username} no longer uses this address.\n"
            "If you didn't ask for that, tell the site's administrator.\n"
        )
        outbox.send(session, user.email, "Your Gradeline address has changed", body)
    user.email, user.email_is_verified = address, False
    session.flush()
    revoke_links(session, user.id)
    record(session, "account", text, actor_id=actor_id)
