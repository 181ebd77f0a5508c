"""Writing to the audit log."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import insert
from sqlalchemy.orm import Session

from ..database import utc_now
from .models import AuditEntry

Kind = Literal["grade", "deadline", "role", "course", "assignment", "plugin", "account", "site"]


def record(
    session: Session, kind: Kind, text: str, *, actor_id: int | None, course_id: int | None = None
) -> None:
    """Logs a change in the transaction that makes it, so that neither exists without the other."""
    session.add(
        AuditEntry(at=utc_now(), actor_id=actor_id, course_id=course_id, kind=kind, text=text)
    )


def record_all(
    session: Session,
    kind: Kind,
    texts: Sequence[str],
    *,
    actor_id: int | None,
    course_id: int | None = None,
) -> None:
    """As `record`, in one statement for thousands of changes."""
    if texts:
        shared = {"at": utc_now(), "actor_id": actor_id, "course_id": course_id, "kind": kind}
        session.execute(insert(AuditEntry), [shared | {"text": text} for text in texts])
