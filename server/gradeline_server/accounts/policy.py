"""The administrator's rules for passwords and for signing up."""

from pydantic import BaseModel
from sqlalchemy.orm import Session

from ..audit.services import record
from ..operations.models import SiteFlag
from ..refusal import Refusal
from .passwords import MAX_LENGTH

FLAG = "accounts"
KINDS = "small letters, capitals, digits and other signs"
SHORTEST_TELLING_USERNAME = 4


class AccountPolicy(BaseModel, frozen=True):
    password_length: int = 10
    password_kinds: int = 1
    password_avoids_username: bool = True
    registration: bool = False
    allowed_domains: tuple[str, ...] = ()
    denied_domains: tuple[str, ...] = ()

    @property
    def password_advice(self) -> str:
        mixed = f", with {self.password_kinds} of: {KINDS}" if self.password_kinds > 1 else ""
        return f"At least {self.password_length} characters{mixed}."

    def check_password(self, password: str, username: str) -> None:
        if not self.password_length <= len(password) <= MAX_LENGTH:
            raise Refusal(
                f"A password needs {self.password_length} to {MAX_LENGTH} characters. "
                "A few words will do."
            )
        kinds = {(each.islower(), each.isupper(), each.isdigit()) for each in password}
        if len(kinds) < self.password_kinds:
            raise Refusal(f"A password needs {self.password_kinds} of these: {KINDS}.")
        name = username.partition("@")[0].lower()
        is_telling = len(name) >= SHORTEST_TELLING_USERNAME and name in password.lower()
        if self.password_avoids_username and is_telling:
            raise Refusal("A password with your username in it is easy to guess. Choose another.")

    def check_domain(self, address: str) -> None:
        """A domain stands for its subdomains too, and denial wins."""
        domain = address.rpartition("@")[2]

        def is_in(listed: tuple[str, ...]) -> bool:
            return any(f".{domain}".endswith(f".{each}") for each in listed)

        if is_in(self.denied_domains):
            raise Refusal(f"Addresses at {domain} can't sign up here. Use your school's address.")
        if self.allowed_domains and not is_in(self.allowed_domains):
            raise Refusal(f"Sign up with an address at {' or '.join(self.allowed_domains)}.")


def account_policy(session: Session) -> AccountPolicy:
    flag = session.get(SiteFlag, FLAG)
    return AccountPolicy.model_validate_json(flag.text) if flag else AccountPolicy()


def set_account_policy(session: Session, policy: AccountPolicy, *, actor_id: int | None) -> None:
    old = account_policy(session)
    changes = [
        f"{name.replace('_', ' ')} to {list(value) if isinstance(value, tuple) else value}"
        for name, value in policy
        if value != getattr(old, name)
    ]
    if changes:
        session.merge(SiteFlag(name=FLAG, text=policy.model_dump_json()))
        record(session, "site", f"Set {'; '.join(changes)}.", actor_id=actor_id)
