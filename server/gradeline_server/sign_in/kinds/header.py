"""A header from a reverse proxy that has signed the person in, as Shibboleth and CAS do."""

from hmac import compare_digest

from flask import request
from gradeline_sdk import decode
from pydantic import Field, SecretStr

from ..hooks import Claim, Failure, Kind, RedirectKind, hookimpl

SECRET_HEADER = "X-Proxy-Secret"
# Web servers drop a header whose name has an underscore.
HEADER_NAME = r"^[A-Za-z0-9-]*$"


class Header(RedirectKind, frozen=True):
    key = "header"
    label = "Trusted proxy"

    secret: SecretStr = Field(
        title="Proxy's secret",
        description=f"At least 20 characters, which the proxy sends in {SECRET_HEADER}.",
        min_length=20,
    )
    username_header: str = Field("X-Remote-User", title="Username's header", pattern=HEADER_NAME)
    name_header: str = Field("", title="Full name's header", pattern=HEADER_NAME)
    address_header: str = Field("", title="Mail address's header", pattern=HEADER_NAME)
    verifies_addresses: bool = Field(False, title="People can't choose the address that it sends")

    def begin(self, return_url: str) -> str:
        return return_url

    def finish(self) -> Claim:
        if not compare_digest(_sent(SECRET_HEADER), self.secret.get_secret_value().encode()):
            raise Failure(f"The request had no {SECRET_HEADER}, or a wrong one.")
        username = decode(_sent(self.username_header)).strip().lower()
        # Apache writes an unset variable as (null), and a repeated header is joined by commas.
        if username in ("", "(null)") or "," in username:
            raise Failure(f"The proxy did not send one username in {self.username_header}.")
        return Claim(
            subject=username,
            username=username,
            name=decode(_sent(self.name_header)),
            address=decode(_sent(self.address_header)).partition(";")[0],
            address_is_verified=self.verifies_addresses,
        )


def _sent(header: str) -> bytes:
    return request.headers.get(header, "").encode("latin-1")


@hookimpl
def sign_in_kind() -> type[Kind]:
    return Header
