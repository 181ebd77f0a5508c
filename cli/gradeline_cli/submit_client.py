"""Talks to one server's API, and lets the token go nowhere else."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import click
import requests
from gradeline_feedback import printable

CONNECT_SECONDS, ANSWER_SECONDS = 30, 120


class Refused(click.ClickException):
    """The server said no, and why."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(printable(message))
        self.status = status


class Unanswered(click.ClickException):
    """No answer came from Gradeline itself, so the request may or may not have been carried out."""


def read_address(address: str, *, allow_http: bool) -> tuple[str, int]:
    """The server's origin and the assignment's id, from the address of any of its pages."""
    try:
        url = urlsplit(address if "://" in address else f"https://{address}")
        host, port = url.hostname, url.port
    except ValueError:
        host = None
    found = host and re.match(r"(?:/api)?/assignments/([0-9]{1,9})(?:/|$)", url.path)
    if (
        not host
        or not found
        or url.scheme not in ("http", "https")
        or re.search(r"[@\\]", url.netloc)
    ):
        raise click.UsageError(
            "ADDRESS must be that of the assignment's page. Copy it from your browser: it looks "
            "like https://grade.example.edu/assignments/12"
        )
    if url.scheme == "http" and not (allow_http or _is_this_computer(host)):
        raise click.UsageError(
            "With http://, others on the network could read your token. Use https://, or add "
            "--allow-http if the server has nothing else and you trust the network."
        )
    name = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{name}{f':{port}' if port else ''}", int(found[1])


class Server:
    def __init__(self, origin: str, token: str) -> None:
        self.origin, self._token = origin, token
        self._session = requests.Session()
        # As the session's own, it is never replaced by an entry in .netrc.
        self._session.auth = self._sign
        # A proxy from the environment would see an unencrypted token.
        self._session.trust_env = origin.startswith("https://")

    def get(self, path: str) -> dict[str, Any]:
        return self._ask("GET", path)

    def post(self, path: str, file: tuple[str, bytes], fields: dict[str, str]) -> dict[str, Any]:
        return self._ask("POST", path, files={"files": file}, data=fields)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _ask(self, method: str, path: str, **body: Any) -> dict[str, Any]:
        try:
            response = self._session.request(
                method,
                self.origin + path,
                allow_redirects=False,
                timeout=(CONNECT_SECONDS, ANSWER_SECONDS),
                **body,
            )
        except requests.exceptions.SSLError:
            raise Unanswered(
                f"{self.origin} has no certificate that this computer trusts. If your school has "
                "its own authority, set REQUESTS_CA_BUNDLE to its certificate's file."
            ) from None
        except requests.RequestException:
            raise Unanswered(
                f"{self.origin} didn't answer. Check the address and your connection."
            ) from None
        with suppress(requests.JSONDecodeError):
            if isinstance(reply := response.json(), dict):
                if response.status_code in (200, 201):
                    return reply
                if "message" in reply:
                    raise Refused(response.status_code, str(reply["message"]))
        raise Unanswered(
            f"{self.origin} answered {response.status_code}, and not as Gradeline does. Check the "
            "address, or try again in a minute."
        )


def _is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
