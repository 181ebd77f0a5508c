"""Passwords that Gradeline keeps."""

from ...accounts.models import User
from ...accounts.proof import owner_of_password
from ..hooks import Kind, PasswordKind, hookimpl


class Password(PasswordKind, frozen=True):
    key = "password"
    label = "Gradeline password"

    def check(self, username: str, password: str) -> User | None:
        return owner_of_password(username, password)


@hookimpl
def sign_in_kind() -> type[Kind]:
    return Password
