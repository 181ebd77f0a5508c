"""What `gradeline doctor` says of mail."""

from gradeline_sandbox import Check
from sqlalchemy import func, select

from ..database import Database
from .models import Mail
from .server import fault_of, mail_server


def mail_check(database: Database) -> Check:
    with database.read() as session:
        server = mail_server(session)
        waiting = session.scalar(select(func.count(Mail.next_try_at)))
    if server is None:
        return Check("Mail", True, "No mail server is set, so staff get links to hand out.")
    if fault := fault_of(server, database.vault):
        fix = "Start the mail server, or correct its settings under Administration → Mail."
        return Check("Mail", False, f"{fault}. Mails waiting: {waiting}.", fix)
    return Check("Mail", True, f"{server.host}:{server.port} answers. Mails waiting: {waiting}.")
