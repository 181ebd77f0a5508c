"""An LDAP directory: finds the person's entry, and then binds as it."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gradeline_sdk import decode
from pydantic import Field, SecretStr, field_validator

from ...accounts.services import USERNAME, normal_username
from ..hooks import TIMEOUT_SECONDS, Claim, Failure, Kind, PasswordKind, hookimpl

ATTRIBUTE = r"^[A-Za-z][A-Za-z0-9-]*$"
LASTING_IDS = ("entryUUID", "objectGUID")


class Ldap(PasswordKind, frozen=True):
    key = "ldap"
    label = "LDAP"

    url: str = Field(
        title="Server", description="ldaps://HOST, or ldap://HOST, which then needs StartTLS."
    )
    base: str = Field(title="Search under", description="Such as ou=people,dc=example,dc=edu.")
    bind_name: str = Field("", title="Search as", description="A DN. Empty searches anonymously.")
    bind_password: SecretStr = Field(SecretStr(""), title="That account's password")
    username_attribute: str = Field(
        "uid",
        title="Username's attribute",
        description="In Active Directory, sAMAccountName.",
        pattern=ATTRIBUTE,
    )
    name_attribute: str = Field("cn", title="Full name's attribute", pattern=ATTRIBUTE)
    address_attribute: str = Field("mail", title="Mail address's attribute", pattern=ATTRIBUTE)
    filter: str = Field("(objectClass=*)", title="Only entries that match")
    verifies_addresses: bool = Field(False, title="People can't change their own address there")

    @field_validator("url")
    @classmethod
    def _is_ldap(cls, url: str) -> str:
        if not url.startswith(("ldap://", "ldaps://")):
            raise ValueError("Give an address that begins with ldaps:// or ldap://")
        return url.rstrip("/")

    def probe(self) -> None:
        with self._connection() as connection:
            self._entries(connection, "gradeline")

    def check(self, username: str, password: str) -> Claim | None:
        username = normal_username(username)
        # A directory takes an empty password for an anonymous visit, and says yes.
        if not password or not USERNAME.fullmatch(username):
            return None
        with self._connection() as connection:
            entries = self._entries(connection, username)
            if len(entries) != 1 or not _bind(connection, entries[0]["dn"], password):
                return None
        values = {name: each[0] for name, each in entries[0]["raw_attributes"].items() if each}
        values = {name.lower(): value for name, value in values.items()}
        ids = (values[name.lower()].hex() for name in LASTING_IDS if name.lower() in values)
        return Claim(
            subject=next(ids, entries[0]["dn"].lower()),
            username=username,
            name=decode(values.get(self.name_attribute.lower(), b"")),
            address=decode(values.get(self.address_attribute.lower(), b"")),
            address_is_verified=self.verifies_addresses,
        )

    def _entries(self, connection: Any, username: str) -> list[Any]:
        """The username has none of the signs that mean something in a filter."""
        connection.search(
            self.base,
            f"(&({self.username_attribute}={username}){self.filter})",
            attributes=[self.name_attribute, self.address_attribute, *LASTING_IDS],
        )
        if connection.result["result"]:
            raise Failure(f"Searching {self.base} gave {connection.result['description']}.")
        return [each for each in connection.response if each["type"] == "searchResEntry"]

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        import ldap3
        from ldap3.core.exceptions import LDAPException

        try:
            # Left to itself, ldap3 checks no certificate, and takes passwords along to referrals.
            tls = ldap3.Tls(validate=ssl.CERT_REQUIRED)
            server = ldap3.Server(
                self.url, tls=tls, get_info=ldap3.NONE, connect_timeout=TIMEOUT_SECONDS
            )
            connection: Any = ldap3.Connection(
                server, auto_referrals=False, receive_timeout=TIMEOUT_SECONDS
            )
            try:
                connection.open()
                if not server.ssl and not connection.start_tls():
                    raise Failure(f"{self.url} refuses StartTLS.")
                password = self.bind_password.get_secret_value()
                if self.bind_name and not _bind(connection, self.bind_name, password):
                    raise Failure(f"{self.url} refuses the password of {self.bind_name}.")
                yield connection
            finally:
                with suppress(LDAPException, OSError):
                    connection.unbind()
        except (LDAPException, OSError) as error:
            raise Failure(f"{self.url}: {error}") from error


def _bind(connection: Any, name: str, password: str) -> bool:
    # As bytes, because ldap3 rewrites text, and refuses some of it.
    return bool(connection.rebind(name, password.encode(), "SIMPLE", read_server_info=False))


@hookimpl
def sign_in_kind() -> type[Kind]:
    return Ldap
