"""The key with which this site signs what it sends to platforms."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from cryptography.hazmat.primitives import serialization
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration
from sqlalchemy.orm import Session

from ..audit.services import record
from ..database import Database
from ..operations.models import SiteFlag
from ..vault import Unreadable, Vault

FLAG = "lti-key"
KEY_BITS = 2048


class KeyPair(NamedTuple):
    private_pem: str
    public_pem: str


def key_pair(database: Database) -> KeyPair:
    """Made at first use, and again if the secret key has changed: platforms fetch the new one."""
    with database.read() as session:
        pem = _stored(session, database.vault)
    if pem is None:
        made, _ = generate_key_pair(KEY_BITS)
        with database.write() as session:
            pem = _stored(session, database.vault)
            if pem is None:
                session.merge(SiteFlag(name=FLAG, text=database.vault.seal(pem := made)))
    return _with_public_half(pem)


def discard_key(session: Session, *, actor_id: int) -> None:
    session.merge(SiteFlag(name=FLAG, text=""))
    record(session, "site", "Replaced the LTI key.", actor_id=actor_id)


def key_set(database: Database) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(key_pair(database).public_pem)]}


def _stored(session: Session, vault: Vault) -> str | None:
    flag = session.get(SiteFlag, FLAG)
    with suppress(Unreadable):
        return (flag and vault.unseal(flag.text)) or None
    return None


@lru_cache(maxsize=4)
def _with_public_half(private_pem: str) -> KeyPair:
    public = serialization.load_pem_private_key(private_pem.encode(), None).public_key()
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    return KeyPair(private_pem, public.public_bytes(*form).decode())
