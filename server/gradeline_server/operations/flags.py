"""The two marks that an installation's data can carry: maintenance, and being a demo."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from ..audit.services import record
from .models import SiteFlag

MAINTENANCE = "maintenance"
DEMO = "demo"


def maintenance_message(session: Session) -> str | None:
    flag = session.get(SiteFlag, MAINTENANCE)
    return flag.text if flag else None


def start_maintenance(session: Session, message: str, *, actor_id: int) -> None:
    session.merge(SiteFlag(name=MAINTENANCE, text=message))
    record(session, "site", f"Started maintenance: {message}", actor_id=actor_id)


def end_maintenance(session: Session, *, actor_id: int) -> None:
    session.execute(delete(SiteFlag).where(SiteFlag.name == MAINTENANCE))
    record(session, "site", "Ended maintenance.", actor_id=actor_id)


def is_demo(session: Session) -> bool:
    return session.get(SiteFlag, DEMO) is not None
