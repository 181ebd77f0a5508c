"""The mail server that the administrator chose, and connections to it."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import delete
from sqlalchemy.orm import Session

from ..audit.services import record
from ..operations.models import SiteFlag
from ..vault import Unreadable, Vault

FLAG = "mail"
TIMEOUT_SECONDS = 15
FAULTS = (OSError, UnicodeError, Unreadable)
"""What a connection raises. The errors of smtplib and ssl are kinds of OSError."""


class MailServer(BaseModel, frozen=True):
    host: str
    port: int = 587
    security: Literal["starttls", "tls", "none"] = "starttls"
    username: str = ""
    password: str = Field(default="", repr=False)
    """Sealed, so that a worker can queue mail without being able to read it."""
    sender: str


def mail_server(session: Session) -> MailServer | None:
    flag = session.get(SiteFlag, FLAG)
    return MailServer.model_validate_json(flag.text) if flag else None


def set_mail_server(session: Session, server: MailServer | None, *, actor_id: int | None) -> None:
    if server:
        session.merge(SiteFlag(name=FLAG, text=server.model_dump_json()))
        text = f"Set the mail server to {server.host}:{server.port}, sending as {server.sender}."
    else:
        session.execute(delete(SiteFlag).where(SiteFlag.name == FLAG))
        text = "Turned mail off."
    record(session, "site", text, actor_id=actor_id)


@contextmanager
def connected(server: MailServer, vault: Vault) -> Iterator[smtplib.SMTP]:
    # Left to itself, smtplib checks no certificate.
    tls = ssl.create_default_context()
    name = server.sender.rpartition("@")[2]
    smtp = (
        smtplib.SMTP_SSL(server.host, server.port, name, timeout=TIMEOUT_SECONDS, context=tls)
        if server.security == "tls"
        else smtplib.SMTP(server.host, server.port, name, timeout=TIMEOUT_SECONDS)
    )
    with closing(smtp):
        if server.security == "starttls":
            smtp.starttls(context=tls)
        smtp.ehlo_or_helo_if_needed()
        if server.username:
            smtp.login(server.username, vault.unseal(server.password))
        yield smtp
        with suppress(OSError):
            smtp.quit()


def fault_of(server: MailServer, vault: Vault) -> str | None:
    """Why the server would take no mail. It sends none to find out."""
    try:
        with connected(server, vault) as smtp:
            code, reply = smtp.mail(server.sender)
            if code != 250:
                raise smtplib.SMTPResponseException(code, reply)
    except FAULTS as error:
        return f"{server.host}:{server.port}: {describe(error)}"
    return None


def reply_in(error: Exception) -> tuple[int, bytes | str] | None:
    """What the mail server answered, if the error is an answer."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return next(iter(error.recipients.values()))
    if isinstance(error, smtplib.SMTPResponseException):
        return error.smtp_code, error.smtp_error
    return None


def describe(error: Exception) -> str:
    if reply := reply_in(error):
        code, text = reply
        return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
    return str(error)
