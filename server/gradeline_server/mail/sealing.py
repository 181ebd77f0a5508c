"""Seals a password that an older version stored in the clear."""

from ..database import Database
from ..operations.models import SiteFlag
from ..vault import is_in_the_clear
from .server import FLAG, mail_server


def seal_stored(database: Database) -> None:
    with database.write() as session:
        if (server := mail_server(session)) and is_in_the_clear(server.password):
            sealed = server.model_copy(update={"password": database.vault.seal(server.password)})
            session.merge(SiteFlag(name=FLAG, text=sealed.model_dump_json()))
