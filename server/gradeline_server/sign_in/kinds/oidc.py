"""OpenID Connect, by the authorization code flow with PKCE."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from flask import request
from pydantic import Field, SecretStr, field_validator

from ...refusal import Refusal
from ..hooks import TIMEOUT_SECONDS, Claim, Failure, Kind, RedirectKind, hookimpl

DISCOVERY = "/.well-known/openid-configuration"


class Oidc(RedirectKind, frozen=True):
    key = "oidc"
    label = "OpenID Connect"

    issuer: str = Field(
        title="Issuer",
        description="Such as https://accounts.google.com, or "
        "https://login.microsoftonline.com/TENANT-ID/v2.0.",
    )
    client_id: str = Field(title="Client ID")
    client_secret: SecretStr = Field(title="Client secret")
    username_claim: str = Field("preferred_username", title="Claim that holds the username")

    @field_validator("issuer")
    @classmethod
    def _is_private(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1")
        if url.scheme != "https" and not is_local:
            raise ValueError("Give an address that begins with https://")
        return issuer.removesuffix(DISCOVERY).rstrip("/")

    def probe(self) -> None:
        with self._client() as client:
            client.fetch_jwk_set()

    def begin(self, return_url: str) -> str:
        with self._client() as client:
            return str(client.authorize_redirect(return_url).location)

    def finish(self) -> Claim:
        if request.args.get("error") == "access_denied":
            raise Refusal("Signing in was cancelled or not allowed. You can try again.")
        with self._client() as client:
            token = client.authorize_access_token()
            told = token.get("userinfo")
            if not told:
                raise Failure("The provider sent no ID token.")
            subject = f"{told['iss']} {told['sub']}"
            if "email" not in told and "userinfo_endpoint" in client.server_metadata:
                told = {**told, "email_verified": False, **client.userinfo(token=token)}
        # Microsoft has a claim of its own, and some providers send the word as text.
        verified = told.get("email_verified") or told.get("xms_edov")
        return Claim(
            subject=subject,
            username=str(told.get(self.username_claim) or ""),
            name=str(told.get("name") or ""),
            address=str(told.get("email") or ""),
            address_is_verified=verified in (True, "true"),
        )

    @contextmanager
    def _client(self) -> Iterator[Any]:
        from authlib.common.errors import AuthlibBaseError
        from authlib.integrations.flask_client import FlaskIntegration, FlaskOAuth2App
        from joserfc.errors import JoseError

        try:
            yield FlaskOAuth2App(
                FlaskIntegration("oidc"),
                "oidc",
                client_id=self.client_id,
                client_secret=self.client_secret.get_secret_value(),
                server_metadata_url=self.issuer + DISCOVERY,
                client_kwargs={
                    "scope": "openid email profile",
                    "code_challenge_method": "S256",
                    "default_timeout": TIMEOUT_SECONDS,
                },
            )
        except (AuthlibBaseError, JoseError, OSError, ValueError, RuntimeError) as error:
            raise Failure(f"{self.issuer}: {error}") from error


@hookimpl
def sign_in_kind() -> type[Kind]:
    return Oidc
