"""Carries the outbox to the mail server."""

import logging
import smtplib
import threading
import time
from contextlib import ExitStack
from email.message import EmailMessage
from email.utils import format_datetime, formataddr

from ..database import Database
from . import outbox
from .models import Mail
from .server import FAULTS, MailServer, connected, describe, mail_server, reply_in

log = logging.getLogger(__name__)

POLL_SECONDS = 2


def start_courier(database: Database) -> None:
    def run() -> None:
        while True:
            time.sleep(POLL_SECONDS)
            try:
                deliver(database)
            except Exception as error:
                log.warning("The outbox is out of reach: %s", error)

    threading.Thread(target=run, name="courier", daemon=True).start()


def deliver(database: Database) -> None:
    """Sends what is due, over one connection. Any number of processes may do so at once."""
    with database.read() as session:
        server = mail_server(session) if outbox.next_due(session) else None
    if server is None:
        return
    with ExitStack() as stack:
        smtp = None
        while mail := _claim(database):
            try:
                smtp = smtp or stack.enter_context(connected(server, database.vault))
                smtp.send_message(_message(server, mail), server.sender, [mail.recipient])
            except FAULTS as error:
                _note_failure(database, mail, error)
                if not _concerns_one_mail(error):
                    return
            else:
                with database.write() as session:
                    outbox.mark_sent(session, mail)


def _claim(database: Database) -> Mail | None:
    with database.write() as session:
        return outbox.claim(session)


def _concerns_one_mail(error: Exception) -> bool:
    return isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)


def _note_failure(database: Database, mail: Mail, error: Exception) -> None:
    log.warning("Mail %d was not sent: %s", mail.id, describe(error))
    reply = reply_in(error)
    is_final = _concerns_one_mail(error) and reply is not None and reply[0] >= 500
    with database.write() as session:
        (outbox.give_up if is_final else outbox.postpone)(session, mail, describe(error))


def _message(server: MailServer, mail: Mail) -> EmailMessage:
    message = EmailMessage()
    message["From"] = formataddr(("Gradeline", server.sender))
    message["To"] = mail.recipient
    message["Subject"] = mail.subject
    message["Date"] = format_datetime(mail.created_at)
    message["Message-ID"] = mail.message_id
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(mail.body, cte="quoted-printable")
    return message
